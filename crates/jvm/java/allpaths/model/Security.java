package allpaths.model;

import java.security.Provider;
import java.security.SecureRandomSpi;

// The JDK's own security providers run. What they would take from the kernel is an input.

/** Every provider is trusted and no key is too long, as OpenJDK has it by default. */
final class javax_crypto_JceSecurity {
    static {}

    static boolean isRestricted() {
        return false;
    }

    static Exception getVerificationResult(Provider provider) {
        return null;
    }

    static boolean canUseProvider(Provider provider) {
        return true;
    }
}

final class javax_crypto_Cipher {
    public static int getMaxAllowedKeyLength(String transformation) throws java.security.NoSuchAlgorithmException {
        tokenizeTransformation(java.util.Objects.requireNonNull(transformation));
        return Integer.MAX_VALUE;
    }

    public static java.security.spec.AlgorithmParameterSpec getMaxAllowedParameterSpec(String transformation)
            throws java.security.NoSuchAlgorithmException {
        getMaxAllowedKeyLength(transformation);
        return null;
    }

    private static native String[] tokenizeTransformation(String transformation);
}

final class java_security_SecureRandom {
    private SecureRandomSpi secureRandomSpi;

    public boolean yieldsInputs() {
        return Engine.classOf(this) == java.security.SecureRandom.class
                && secureRandomSpi.getClass().getName().startsWith("sun.security.provider.NativePRNG");
    }
}

final class sun_security_provider_NativePRNG {
    private static sun_security_provider_NativePRNG$RandomIO initIO(sun_security_provider_NativePRNG$Variant variant) {
        Object source = Engine.allocate(sun_security_provider_NativePRNG$RandomIO.class);
        return (sun_security_provider_NativePRNG$RandomIO) source;
    }
}

final class sun_security_provider_NativePRNG$Variant {}

/** A seed is only mixed with the kernel's bytes. */
final class sun_security_provider_NativePRNG$RandomIO {
    private void implSetSeed(byte[] seed) {}

    private void implNextBytes(byte[] bytes) {
        Unseeded.fill(bytes);
    }

    private byte[] implGenerateSeed(int length) {
        return Unseeded.fill(new byte[length]);
    }
}

final class sun_security_provider_SeedGenerator {
    public static void generateSeed(byte[] seed) {
        Unseeded.fill(seed);
    }

    static byte[] getSystemEntropy() {
        return Unseeded.fill(new byte[20]);
    }
}
