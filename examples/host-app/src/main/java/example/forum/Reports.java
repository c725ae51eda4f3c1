package example.forum;

import io.mailweir.client.Mailweir;
import io.mailweir.client.Refusal;
import java.io.IOException;

/** How the site tells Mailweir of refusals and resets. */
interface Reports {
    void report(Refusal refusal) throws IOException;

    /** The user has asked for it, so it lifts a complaint too. */
    void reset(String address) throws IOException;

    record ByHttp(Mailweir mailweir) implements Reports {
        @Override
        public void report(Refusal refusal) throws IOException {
            mailweir.report(refusal);
        }

        @Override
        public void reset(String address) throws IOException {
            mailweir.reset(address, true);
        }
    }
}
