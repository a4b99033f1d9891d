package jlaunch.control.wire;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPrivateKeySpec;
import java.security.spec.XECPublicKeySpec;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import jlaunch.api.LaunchException;

/** The JDK's implementations, for a node without OpenSSL. */
final class JdkCryptography implements Cryptography {
    /** Uses each algorithm once, because that reads the JDK's files. */
    JdkCryptography() {
        byte[] key = sha256(new byte[0]);
        x25519(hmac(key, key), key);
        encrypt(key, new byte[12], key, Slice.of(key), Slice.of(new byte[key.length + TAG_BYTES]));
    }

    @Override
    public byte[] sha256(byte[] data) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(data);
        } catch (GeneralSecurityException e) {
            throw failure(e);
        }
    }

    @Override
    public byte[] hmac(byte[] key, byte[] data) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
            return mac.doFinal(data);
        } catch (GeneralSecurityException e) {
            throw failure(e);
        }
    }

    @Override
    public byte[] x25519(byte[] privateKey, byte[] point) {
        byte[] bigEndian = new byte[KEY_BYTES];
        for (int i = 0; i < KEY_BYTES; i++) {
            bigEndian[i] = point[KEY_BYTES - 1 - i];
        }
        BigInteger u = new BigInteger(1, bigEndian).clearBit(255); // RFC 7748 has the top bit ignored.
        try {
            KeyFactory keys = KeyFactory.getInstance("X25519");
            KeyAgreement agreement = KeyAgreement.getInstance("X25519");
            agreement.init(keys.generatePrivate(new XECPrivateKeySpec(NamedParameterSpec.X25519, privateKey)));
            agreement.doPhase(keys.generatePublic(new XECPublicKeySpec(NamedParameterSpec.X25519, u)), true);
            return agreement.generateSecret();
        } catch (GeneralSecurityException e) {
            throw failure(e);
        }
    }

    @Override
    public void encrypt(byte[] key, byte[] nonce, byte[] associated, Slice plain, Slice into) {
        gcm(Cipher.ENCRYPT_MODE, key, nonce, associated, plain, into);
    }

    @Override
    public boolean decrypt(byte[] key, byte[] nonce, byte[] associated, Slice sealed, Slice into) {
        return gcm(Cipher.DECRYPT_MODE, key, nonce, associated, sealed, into);
    }

    private static boolean gcm(int mode, byte[] key, byte[] nonce, byte[] associated, Slice from, Slice into) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(Byte.SIZE * TAG_BYTES, nonce));
            cipher.updateAAD(associated);
            cipher.doFinal(from.array(), from.offset(), from.length(), into.array(), into.offset());
            return true;
        } catch (AEADBadTagException e) {
            return false;
        } catch (GeneralSecurityException e) {
            throw failure(e);
        }
    }

    private static LaunchException failure(GeneralSecurityException e) {
        return LaunchException.system("the control channel cannot be encrypted: " + e.getMessage(), e);
    }
}
