package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;

import java.util.Map;
import java.util.regex.Pattern;

/**
 * Hides the credentials that other engines keep among a table's options. The connector uses none of them.
 */
public final class SecretOptions
{
    private static final String MASK = "***";
    private static final Pattern SECRET_KEY = Pattern.compile(
            "(?i)secret|passw(or)?d|passphrase|token(?!iz)|credential|authorization|jaas|(^|[._-])(sas|pwd)([._-]|$)|user[._-]?info$|(access|account|api|private|encryption|footer|sse|customer|keystore)[._-]?key");
    // A password within a URL, a connection string or JSON
    private static final Pattern SECRET_VALUE = Pattern.compile("(?i)://[^/\\s:@]*:[^/\\s@]*@|(secret|password|token|api[_-]?key)[\"']?[=:]|[?&](sig|signature|key)=");

    private SecretOptions() {}

    public static Map<String, String> mask(Map<String, String> options)
    {
        return ImmutableMap.copyOf(Maps.transformEntries(options, SecretOptions::mask));
    }

    public static String mask(String key, String value)
    {
        return (SECRET_KEY.matcher(key).find() || SECRET_VALUE.matcher(value).find()) && mayBeSecret(key) ? MASK : value;
    }

    /**
     * Whether a value that SQL gives is only what was printed in place of a secret.
     */
    public static boolean isMask(String key, String value)
    {
        return value.equals(MASK) && mayBeSecret(key);
    }

    /**
     * A column may well be called 'token'.
     */
    private static boolean mayBeSecret(String key)
    {
        return OptionTable.columnsInKey(key).isEmpty()
                && OptionTable.find(key).filter(option -> option.isApplied() || option.type().columnSyntax().isPresent()).isEmpty();
    }
}
