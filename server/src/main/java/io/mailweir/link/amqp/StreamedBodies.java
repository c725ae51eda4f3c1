package io.mailweir.link.amqp;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.WriteListener;
import com.rabbitmq.client.impl.AMQConnection;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.FrameHandler;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries message bodies past the library, which would hold each in memory, and hangs up on one above its limit without
 * ever getting beyond it. The library sees such a message with an empty body. It serves a connection that has one
 * message under way in each direction (AMQP 0-9-1 section 4.2.6).
 */
final class StreamedBodies implements FrameHandler {
    private static final int MAX_BYTES_IN_MEMORY = 1 << 20;

    /** Where a content header has the body's size, behind the class and the weight. */
    private static final int SIZE_OFFSET = 4;

    private static final int FRAME_OVERHEAD = 8;

    private final FrameHandler wire;
    private volatile int frameBytes = 128 << 10;
    private volatile @Nullable Payload outgoing;
    private volatile @Nullable FileChannel incoming;

    /** The header of the message whose body is being written to the file. */
    private @Nullable Frame heldHeader;

    private long missingBytes;

    StreamedBodies(FrameHandler wire) {
        this.wire = wire;
    }

    /** Has the next message that is published, with an empty body, go out with this one. */
    void sendNext(Payload body) {
        outgoing = body;
    }

    /** The body of the message that has come last, given what the library has of it. */
    Payload received(byte[] inMemory) throws IOException {
        FileChannel file = incoming;
        return file == null
                ? Payload.of(inMemory)
                : new Payload(
                        file.size(), () -> CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0))));
    }

    /** Removes the file of the message that has come last, if it has one. */
    void discardReceived() {
        IOUtils.closeQuietly(incoming);
        incoming = null;
    }

    @Override
    public @Nullable Frame readFrame() throws IOException {
        for (Frame frame; (frame = wire.readFrame()) != null; ) {
            Frame header = heldHeader;
            if (header != null && frame.getType() == AMQP.FRAME_BODY) {
                Channels.newOutputStream(requireNonNull(incoming)).write(frame.getPayload());
                missingBytes -= frame.getPayload().length;
                if (missingBytes <= 0) {
                    heldHeader = null;
                    return new Frame(AMQP.FRAME_HEADER, header.getChannel(), withBodySize(header, 0));
                }
            } else if (frame.getType() == AMQP.FRAME_HEADER && bodySize(frame) > MAX_BYTES_IN_MEMORY) {
                discardReceived();
                incoming = FileChannel.open(
                        Files.createTempFile("mailweir-amqp", null),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                heldHeader = frame;
                missingBytes = bodySize(frame);
            } else {
                return frame;
            }
        }
        return null; // a timeout, by which the library counts missed heartbeats
    }

    @Override
    public void writeFrame(Frame frame) throws IOException {
        Payload body = outgoing;
        if (body == null || frame.getType() != AMQP.FRAME_HEADER) {
            wire.writeFrame(frame);
            return;
        }
        outgoing = null;
        wire.writeFrame(
                new Frame(AMQP.FRAME_HEADER, frame.getChannel(), ByteBuffer.wrap(withBodySize(frame, body.size()))));
        try (InputStream in = body.open()) {
            int most = frameBytes - FRAME_OVERHEAD;
            for (byte[] piece = in.readNBytes(most); piece.length > 0; piece = in.readNBytes(most)) {
                wire.writeFrame(new Frame(AMQP.FRAME_BODY, frame.getChannel(), ByteBuffer.wrap(piece)));
            }
        }
    }

    private static long bodySize(Frame header) {
        return ByteBuffer.wrap(header.getPayload()).getLong(SIZE_OFFSET);
    }

    private static byte[] withBodySize(Frame header, long size) {
        byte[] payload = header.getPayload().clone();
        ByteBuffer.wrap(payload).putLong(SIZE_OFFSET, size);
        return payload;
    }

    @Override
    public void setFrameMax(int bytes) {
        frameBytes = bytes == 0 ? frameBytes : bytes; // 0 is no limit
        wire.setFrameMax(bytes);
    }

    @Override
    public void setTimeout(int millis) throws SocketException {
        wire.setTimeout(millis);
    }

    @Override
    public int getTimeout() throws SocketException {
        return wire.getTimeout();
    }

    @Override
    public void sendHeader() throws IOException {
        wire.sendHeader();
    }

    @Override
    public void initialize(AMQConnection connection) {
        wire.initialize(connection);
    }

    @Override
    public void startProcessing() {
        wire.startProcessing();
    }

    @Override
    public void finishConnectionNegotiation() {
        wire.finishConnectionNegotiation();
    }

    @Override
    public void flush(WriteListener listener) throws IOException {
        wire.flush(listener);
    }

    @Override
    public void close() {
        wire.close();
    }

    @Override
    public InetAddress getLocalAddress() {
        return wire.getLocalAddress();
    }

    @Override
    public int getLocalPort() {
        return wire.getLocalPort();
    }

    @Override
    public InetAddress getAddress() {
        return wire.getAddress();
    }

    @Override
    public int getPort() {
        return wire.getPort();
    }
}
