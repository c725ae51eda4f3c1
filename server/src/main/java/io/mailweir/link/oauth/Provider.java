package io.mailweir.link.oauth;

import io.mailweir.api.Term;
import java.net.URI;

/** The providers whose endpoints and scopes need no setting. */
public enum Provider implements Term {
    GOOGLE,
    MICROSOFT;

    public OAuthSettings.Endpoints endpoints(String tenant) {
        URI microsoft = URI.create("https://login.microsoftonline.com/" + tenant + "/oauth2/v2.0/");
        return switch (this) {
            case GOOGLE ->
                new OAuthSettings.Endpoints(
                        URI.create("https://oauth2.googleapis.com/token"),
                        URI.create("https://accounts.google.com/o/oauth2/v2/auth"),
                        null);
            case MICROSOFT ->
                new OAuthSettings.Endpoints(
                        microsoft.resolve("token"), microsoft.resolve("authorize"), microsoft.resolve("devicecode"));
        };
    }

    public String scope(OAuthSettings.Flow flow, boolean toSend) {
        return switch (this) {
            case GOOGLE -> "https://mail.google.com/";
            case MICROSOFT ->
                flow == OAuthSettings.Flow.CLIENT_CREDENTIALS
                        ? "https://outlook.office365.com/.default"
                        : "https://outlook.office.com/" + (toSend ? "SMTP.Send" : "IMAP.AccessAsUser.All")
                                + " offline_access";
        };
    }
}
