import java.security.*;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

public class Digests {
    public static void main(String[] args) throws Exception {
        byte[] data = "The data, long enough to need two blocks of sixty-four bytes in a digest.".getBytes();
        for (String name : List.of("MD5", "SHA-1", "sha-256", "SHA-512", "SHA3-256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            digest.update(data[0]);
            System.out.println(digest.getProvider().getName() + " " + HexFormat.of().formatHex(digest.digest(data)));
        }
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(data, "HmacSHA256"));
        System.out.println(HexFormat.of().formatHex(mac.doFinal(data)));
        try {
            MessageDigest.getInstance("SHA-257");
        } catch (NoSuchAlgorithmException missing) {
            System.out.println(missing.getMessage());
        }
        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            sum.update(200);
            sum.update(data, 3, 40);
            System.out.println(sum.getValue());
        }
        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
        seeded.setSeed(data);
        System.out.println(seeded.nextInt(1000) + " " + new SecureRandom().getAlgorithm());
    }
}
