package jlaunch.ssh;

import com.google.common.base.Ascii;
import com.jcraft.jsch.AgentIdentityRepository;
import com.jcraft.jsch.AgentProxyException;
import com.jcraft.jsch.ConfigRepository.Config;
import com.jcraft.jsch.Identity;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchUnknownHostKeyException;
import com.jcraft.jsch.OpenSSHConfig;
import com.jcraft.jsch.SSHAgentConnector;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.UnixDomainSocketFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.ByteText;
import jlaunch.api.ProxyRequest;
import jlaunch.api.Words;

/**
 * Logs in to one host by public key: the agent's keys first, then key files that have no passphrase. The host's key
 * must be in a known-hosts file, whatever {@code StrictHostKeyChecking} says, and no file is ever written.
 */
final class JschLogin {
    private static final int SSH_PORT = 22;
    private static final List<String> KEY_FILES = List.of("~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa");

    private final SshConfig config;
    private final ProxyRequest request;
    private final String host;

    JschLogin(SshConfig config, ProxyRequest request, String host) {
        this.config = config;
        this.request = request;
        this.host = host;
    }

    Session connect() throws JSchException, IOException {
        Config settings = OpenSSHConfig.parse(config.hostBlocks()).getConfig(host);
        for (String keyword : List.of("ProxyJump", "ProxyCommand")) {
            if (!setting(settings, keyword).orElse("none").equals("none")) {
                throw new JSchException("the ssh configuration sets " + keyword + ", which needs -launcher ssh");
            }
        }
        JSch jsch = new JSch();
        List<String> knownHosts = knownHostsFiles(settings);
        addKeys(jsch, settings);
        String user = Optional.ofNullable(request.users().get(host))
                .or(() -> setting(settings, "User"))
                .orElseGet(() -> System.getProperty("user.name"));
        String address = setting(settings, "HostName").orElse(host).replace("%h", host);
        int port = request.ports().getOrDefault(host, settings.getPort() > 0 ? settings.getPort() : SSH_PORT);
        String keyName = Ascii.toLowerCase(
                setting(settings, "HostKeyAlias").orElse(port == SSH_PORT ? address : "[" + address + "]:" + port));
        jsch.setKnownHosts(new ByteArrayInputStream(ByteText.encode(KnownHostsFiles.linesFor(keyName, knownHosts))));
        Session session = jsch.getSession(user, address, port);
        session.setHostKeyAlias(keyName);
        session.setConfig("StrictHostKeyChecking", "yes");
        session.setConfig("PreferredAuthentications", "publickey");
        session.setDaemonThread(true);
        try {
            // JSch hands ConnectTimeout back in milliseconds.
            session.connect(setting(settings, "ConnectTimeout")
                    .map(text -> Words.number("ConnectTimeout", text, 0, Integer.MAX_VALUE))
                    .orElse(SshConfig.CONNECT_SECONDS * 1000));
        } catch (JSchUnknownHostKeyException e) {
            throw new JSchException("its host key is not in " + String.join(" or ", knownHosts), e);
        }
        // The deadline was for the login: a proxy may be silent for weeks.
        session.setTimeout(0);
        return session;
    }

    private static Optional<String> setting(Config settings, String keyword) {
        return Optional.ofNullable(settings.getValue(keyword));
    }

    private List<String> knownHostsFiles(Config settings) {
        String files = setting(settings, "UserKnownHostsFile").orElse("~/.ssh/known_hosts") + " "
                + setting(settings, "GlobalKnownHostsFile").orElse("/etc/ssh/ssh_known_hosts");
        return Words.of(files).stream().map(config::expand).toList();
    }

    private void addKeys(JSch jsch, Config settings) throws JSchException {
        Optional<String> agent = request.environment().get("SSH_AUTH_SOCK");
        if (agent.isPresent()
                && !setting(settings, "IdentitiesOnly").orElse("no").equalsIgnoreCase("yes")) {
            for (Identity identity : agentKeys(agent.get())) {
                jsch.addIdentity(identity, null);
            }
        }
        String[] named = settings.getValues("IdentityFile");
        List<String> unreadable = new ArrayList<>();
        for (String file : named == null || named.length == 0 ? KEY_FILES : List.of(named)) {
            String path = config.expand(file).replace("%h", host);
            try {
                if (Files.exists(Path.of(path))) {
                    jsch.addIdentity(path);
                }
            } catch (JSchException e) {
                unreadable.add(path);
            }
        }
        if (jsch.getIdentityNames().isEmpty()) {
            throw new JSchException("no key to log in with, in an agent or in ~/.ssh"
                    + (unreadable.isEmpty() ? "" : "; cannot read " + String.join(", ", unreadable)));
        }
    }

    /** Like ssh, carries on without an agent that does not answer. */
    private static List<Identity> agentKeys(String socket) {
        try {
            return new AgentIdentityRepository(new SSHAgentConnector(new UnixDomainSocketFactory(), Path.of(socket)))
                    .getIdentities();
        } catch (AgentProxyException e) {
            return List.of();
        }
    }
}
