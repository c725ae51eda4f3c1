FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN scripts/release && mkdir /opt/mailweir && tar -xzf dist/mailweir-*.tar.gz -C /opt/mailweir --strip-components=1

FROM eclipse-temurin:25-jre
COPY --from=build /opt/mailweir /opt/mailweir
RUN ln -s /opt/mailweir/mailweir /usr/local/bin/mailweir && mailweir --make-start-cache \
    && useradd --uid 8025 --home-dir /data mailweir && install -d -o mailweir -m 700 /data
ENV MAILWEIR_DATA_DIR=/data MAILWEIR_HTTP_LISTEN=0.0.0.0:8025 MAILWEIR_LMTP_LISTEN=0.0.0.0:8024
USER 8025
WORKDIR /data
VOLUME /data
EXPOSE 8024 8025
HEALTHCHECK CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/8025 && printf 'GET /readyz HTTP/1.0\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200 '"]
ENTRYPOINT ["mailweir"]
CMD ["serve"]
