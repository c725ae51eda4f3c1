package io.mailweir.process.trust;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HopTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "by mail.app.example (Postfix) id 4F2A1; Mon, 5 Jan 2026 10:30:00 +0100",
                "by mail.app.example (Postfix, from userid 33) id 4F2A1",
                "from localhost (localhost [127.0.0.1]) by mail.app.example (Postfix) with ESMTP id 1",
                "from [192.168.1.5] (localhost [127.0.0.1]) by mail.app.example (Postfix) with ESMTP id 1",
                "from app (localhost [IPv6:::1])\t(using TLSv1.3 with cipher TLS_AES_256_GCM_SHA384 (256/256 bits))\tby mail.app.example (Postfix) with ESMTPS",
                "from mail.app.example by mail.app.example with LMTP id x (envelope-from <>) for <bounces@app.example>",
                "from mail.app.example ([127.0.0.1]) by mail.app.example with LMTP id x",
                "from Debian-exim by mail.app.example with local (Exim 4.96) id 1",
                "from [127.0.0.1] (port=50312 helo=[10.1.1.1]) by mail.app.example with esmtp (Exim 4.96)",
                "from localhost ([::1]:50312 helo=app) by mail.app.example with esmtp (Exim 4.96)",
                "from localhost (localhost) by mail.app.example (8.17.1/8.17.1) id 405A",
                "(from www@localhost) by mail.app.example (8.17.1/8.17.1/Submit) id 405A",
                "(qmail 2211 invoked for bounce); 5 Jan 2026 09:30:00 -0000",
                "from unknown (HELO app) (127.0.0.1) by mail.app.example with SMTP"
            })
    void aHopWithinTheMachineIsOurs(String field) {
        assertThat(new Hop(field).isFrom(InetAddress::isLoopbackAddress)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "from mx.far.example (mx.far.example [203.0.113.9]) by mail.app.example (Postfix) with ESMTP",
                "from app (unknown [172.17.0.1]) by mail.app.example (Postfix) with ESMTP",
                "from far (unknown [IPv6:2001:db8::9]) by mail.app.example (Postfix) with ESMTP",
                "from localhost (unknown [203.0.113.9]) by mail.app.example (Postfix) with ESMTP",
                "from [127.0.0.1] (localhost [203.0.113.9]) by mail.app.example (Postfix) with ESMTP",
                "from [127.0.0.1] by mail.app.example with ESMTP",
                "from x (localhost [127.0.0.1]) by y with LMTP; (unknown [203.0.113.9]) by mail.app.example with ESMTP",
                "from x ([127.0.0.1]) (HELO ([203.0.113.9]) by mail.app.example with ESMTP",
                "from [203.0.113.9] (helo=[127.0.0.1]) by mail.app.example with esmtp (Exim 4.96)",
                "from [203.0.113.9] (ident=[127.0.0.1]) by mail.app.example with esmtp (envelope-from <a@[127.0.0.1]>)",
                "from far.example ([203.0.113.9]:4711 helo=localhost) by mail.app.example with esmtps",
                "from unknown (HELO [127.0.0.1]) (203.0.113.9) by mail.app.example with SMTP",
                "from 203.0.113.9 (EHLO [127.0.0.1]) by 10.2.3.4 with SMTPs",
                "from mx.far.example (203.0.113.9) by mail.app.example (10.0.0.1) with Microsoft SMTP Server",
                "from mx.far.example by mail.app.example",
                "from far by mail.app.example with ESMTP for <\"a with local\"@app.example>",
                "from far ([127.0.0.999]) by mail.app.example with ESMTP",
                "by 2002:a05:6000:1::1 with SMTP id x"
            })
    void anyOtherIsAStrangers(String field) {
        assertThat(new Hop(field).isFrom(InetAddress::isLoopbackAddress)).isFalse();
    }

    @Test
    void aSenderCannotClaimToHaveSignedIn() {
        assertThat(Stream.of(
                                "ESMTPA",
                                "ESMTPSA",
                                "esmtpsa",
                                "UTF8SMTPSA",
                                "ESMTP",
                                "ESMTPS",
                                "ESMTP for <\"x with ESMTPA \"@app.example>",
                                "LMTP")
                        .map(protocol -> new Hop(
                                        "from x (x [203.0.113.9]) (using TLS with cipher X) by mail.app.example with "
                                                + protocol)
                                .isSignedIn()))
                .containsExactly(true, true, true, true, false, false, false, false);
    }
}
