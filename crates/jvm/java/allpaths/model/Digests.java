package allpaths.model;

import java.security.DigestException;

// Digests and checksums. In a summary, those of symbolic data are any value.

final class Digests {
    private Digests() {}

    static boolean summarises(byte[] bytes, int start, int length) {
        boolean isKnown = Engine.isKnown(start) && Engine.isKnown(length) && Engine.isWhollyKnown(bytes);
        return !isKnown && Engine.summarises();
    }
}

final class sun_security_provider_DigestBase {
    private int digestLength;
    private boolean isSummarised;

    protected final void engineUpdate(byte[] bytes, int start, int length) {
        boolean summarises = isSummarised || Digests.summarises(bytes, start, length);
        if (summarises && (start | length) >= 0 & start <= bytes.length - length) {
            isSummarised = true;
        } else {
            jdk_engineUpdate(bytes, start, length);
        }
    }

    private native void jdk_engineUpdate(byte[] bytes, int start, int length);

    protected final int engineDigest(byte[] digest, int start, int length) throws DigestException {
        jdk_engineDigest(digest, start, length);
        if (isSummarised) {
            Engine.copy(Engine.anyBytes(digestLength), 0, digest, start, digestLength, 1);
            isSummarised = false;
        }
        return digestLength;
    }

    private native int jdk_engineDigest(byte[] digest, int start, int length) throws DigestException;

    protected final void engineReset() {
        isSummarised = false;
        jdk_engineReset();
    }

    private native void jdk_engineReset();
}

/** RFC 1952, section 8. */
final class java_util_zip_CRC32 {
    private static final int REVERSED_POLYNOMIAL = 0xEDB88320;

    private static int update(int crc, int value) {
        int register = ~crc ^ value & 0xFF;
        for (int bit = 0; bit < 8; bit++) {
            register = register >>> 1 ^ -(register & 1) & REVERSED_POLYNOMIAL;
        }
        return ~register;
    }

    private static int updateBytes0(int crc, byte[] bytes, int start, int length) {
        if (Digests.summarises(bytes, start, length)) {
            return Engine.anyInt();
        }
        for (int i = 0; i < length; i++) {
            crc = update(crc, bytes[start + i]);
        }
        return crc;
    }
}

/** RFC 1950, section 8.2. */
final class java_util_zip_Adler32 {
    private static final int MODULUS = 65521;

    private static int update(int adler, int value) {
        int sum = ((adler & 0xFFFF) + (value & 0xFF)) % MODULUS;
        return ((adler >>> 16) + sum) % MODULUS << 16 | sum;
    }

    private static int updateBytes(int adler, byte[] bytes, int start, int length) {
        if (Digests.summarises(bytes, start, length)) {
            return Engine.anyInt();
        }
        for (int i = 0; i < length; i++) {
            adler = update(adler, bytes[start + i]);
        }
        return adler;
    }
}
