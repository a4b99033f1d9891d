package jlaunch.control.wire;

import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeBuffer;

/**
 * OpenSSL's libcrypto, 1.1.1 or later. It is taken only from the system's folders and reads no configuration, so neither
 * the user's library path nor {@code OPENSSL_CONF} brings code into this process.
 */
final class OpenSsl implements Cryptography {
    private static final List<String> NAMES = List.of("libcrypto.so.3", "libcrypto.so.4", "libcrypto.so.1.1");
    private static final String DEBIAN_FOLDER =
            "/usr/lib/" + System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu";
    private static final List<String> FOLDERS = List.of(DEBIAN_FOLDER, "/usr/lib64", "/lib64", "/usr/lib");

    /** {@code OPENSSL_INIT_NO_LOAD_CONFIG} and {@code OPENSSL_INIT_NO_ATEXIT}. */
    private static final int BARE = 0x80 | 0x80000;

    private static final int NID_X25519 = 1034;
    private static final int GET_TAG = 0x10;
    private static final int SET_TAG = 0x11;

    // Where the arguments lie in the buffer. Data is encrypted in place.
    private static final int KEY = 0;
    private static final int NONCE = 32;
    private static final int LENGTH = 48;
    private static final int RESULT = 64;
    private static final int ASSOCIATED = 96;
    private static final int DATA = 128;

    /** The functions that are called, under their own names. */
    private enum Function {
        OPENSSL_init_crypto,
        SHA256,
        HMAC,
        EVP_sha256,
        EVP_aes_256_gcm,
        EVP_PKEY_new_raw_private_key,
        EVP_PKEY_new_raw_public_key,
        EVP_PKEY_free,
        EVP_PKEY_CTX_new,
        EVP_PKEY_CTX_free,
        EVP_PKEY_derive_init,
        EVP_PKEY_derive_set_peer,
        EVP_PKEY_derive,
        EVP_CIPHER_CTX_new,
        EVP_CIPHER_CTX_ctrl,
        EVP_CipherInit_ex,
        EVP_CipherUpdate,
        EVP_CipherFinal_ex
    }

    private final long[] functions;
    private final NativeBuffer buffer = new NativeBuffer(DATA + LARGEST_PIECE + TAG_BYTES);
    private final long base = buffer.address();
    private final long cipher;

    private OpenSsl(long[] functions) {
        this.functions = functions;
        require(Function.OPENSSL_init_crypto, BARE, 0);
        cipher = call(Function.EVP_CIPHER_CTX_new);
        require(Function.EVP_CipherInit_ex, cipher, call(Function.EVP_aes_256_gcm), 0, 0, 0, 1);
        byte[] key = sha256(new byte[0]);
        x25519(hmac(key, key), key); // A build for FIPS alone refuses this.
    }

    /** Nothing if the system has no libcrypto that can do it all. */
    static Optional<Cryptography> load() {
        for (String name : NAMES) {
            for (String folder : FOLDERS) {
                long library = Native.openPrivately(folder + "/" + name);
                Optional<Cryptography> usable = library == 0 ? Optional.empty() : bind(library);
                if (usable.isPresent()) {
                    return usable;
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<Cryptography> bind(long library) {
        long[] functions = new long[Function.values().length];
        for (Function function : Function.values()) {
            functions[function.ordinal()] = Native.symbol(library, function.name());
            if (functions[function.ordinal()] == 0) {
                return Optional.empty();
            }
        }
        try {
            return Optional.of(new OpenSsl(functions));
        } catch (LaunchException e) {
            return Optional.empty();
        }
    }

    @Override
    public synchronized byte[] sha256(byte[] data) {
        long input = NativeBuffer.scratch(data).address();
        check(Function.SHA256, call(Function.SHA256, input, data.length, base + RESULT) != 0);
        return buffer.get(RESULT, KEY_BYTES);
    }

    @Override
    public synchronized byte[] hmac(byte[] key, byte[] data) {
        buffer.bytes().put(KEY, key).put(DATA, data);
        long digest = call(Function.EVP_sha256);
        long result = call(Function.HMAC, digest, base + KEY, key.length, base + DATA, data.length, base + RESULT, 0);
        check(Function.HMAC, result != 0);
        return buffer.get(RESULT, KEY_BYTES);
    }

    @Override
    public synchronized byte[] x25519(byte[] privateKey, byte[] point) {
        buffer.bytes().put(KEY, privateKey).put(DATA, point).putLong(LENGTH, KEY_BYTES);
        long own = call(Function.EVP_PKEY_new_raw_private_key, NID_X25519, 0, base + KEY, KEY_BYTES);
        long peer = call(Function.EVP_PKEY_new_raw_public_key, NID_X25519, 0, base + DATA, KEY_BYTES);
        long context = own == 0 || peer == 0 ? 0 : call(Function.EVP_PKEY_CTX_new, own, 0);
        try {
            check(Function.EVP_PKEY_CTX_new, context != 0);
            require(Function.EVP_PKEY_derive_init, context);
            require(Function.EVP_PKEY_derive_set_peer, context, peer);
            require(Function.EVP_PKEY_derive, context, base + RESULT, base + LENGTH);
            return buffer.get(RESULT, KEY_BYTES);
        } finally {
            call(Function.EVP_PKEY_CTX_free, context);
            call(Function.EVP_PKEY_free, peer);
            call(Function.EVP_PKEY_free, own);
        }
    }

    @Override
    public synchronized void encrypt(byte[] key, byte[] nonce, byte[] associated, Slice plain, Slice into) {
        transform(true, key, nonce, associated, plain, plain.length());
        require(Function.EVP_CipherFinal_ex, cipher, base + RESULT, base + LENGTH);
        require(Function.EVP_CIPHER_CTX_ctrl, cipher, GET_TAG, TAG_BYTES, base + DATA + plain.length());
        buffer.bytes().get(DATA, into.array(), into.offset(), into.length());
    }

    @Override
    public synchronized boolean decrypt(byte[] key, byte[] nonce, byte[] associated, Slice sealed, Slice into) {
        transform(false, key, nonce, associated, sealed, into.length());
        require(Function.EVP_CIPHER_CTX_ctrl, cipher, SET_TAG, TAG_BYTES, base + DATA + into.length());
        boolean genuine = (int) call(Function.EVP_CipherFinal_ex, cipher, base + RESULT, base + LENGTH) == 1;
        if (genuine) {
            buffer.bytes().get(DATA, into.array(), into.offset(), into.length());
        }
        return genuine;
    }

    private void transform(boolean encrypting, byte[] key, byte[] nonce, byte[] associated, Slice from, int length) {
        buffer.bytes().put(KEY, key).put(NONCE, nonce).put(ASSOCIATED, associated);
        buffer.bytes().put(DATA, from.array(), from.offset(), from.length());
        require(Function.EVP_CipherInit_ex, cipher, 0, 0, base + KEY, base + NONCE, encrypting ? 1 : 0);
        if (associated.length > 0) {
            require(Function.EVP_CipherUpdate, cipher, 0, base + LENGTH, base + ASSOCIATED, associated.length);
        }
        require(Function.EVP_CipherUpdate, cipher, base + DATA, base + LENGTH, base + DATA, length);
    }

    private long call(Function function, long... arguments) {
        return Native.call(functions[function.ordinal()], arguments);
    }

    private void require(Function function, long... arguments) {
        check(function, (int) call(function, arguments) == 1);
    }

    private static void check(Function function, boolean succeeded) {
        if (!succeeded) {
            throw LaunchException.system("the control channel cannot be encrypted: OpenSSL's " + function + " failed");
        }
    }
}
