package runtests;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;

/** A server's socket, and the pipe for its results. */
final class Channels {
    private final FileOutputStream results = new FileOutputStream(descriptor(3));
    private final FileOutputStream signals = new FileOutputStream(descriptor(6));
    private final DataInputStream requests =
            new DataInputStream(new BufferedInputStream(new FileInputStream(descriptor(6))));

    Channels() throws ReflectiveOperationException {}

    /** Java has no public way to an inherited descriptor, so the jar's manifest opens java.io. */
    private static FileDescriptor descriptor(int number) throws ReflectiveOperationException {
        FileDescriptor descriptor = new FileDescriptor();
        Field field = FileDescriptor.class.getDeclaredField("fd");
        field.setAccessible(true);
        field.setInt(descriptor, number);
        return descriptor;
    }

    /** Says that the server is ready, and waits for a request. */
    Wire.Reader accept() throws IOException {
        signals.write(new byte[] {'r', 'e', 'a', 'd', 'y', '\n'});
        int length = 0;
        for (byte digit = requests.readByte(); digit != '\n'; digit = requests.readByte()) {
            length = length * 10 + digit - '0';
        }
        byte[] request = new byte[length];
        requests.readFully(request);
        return new Wire.Reader(request);
    }

    void reply(Wire.Writer reply) throws IOException {
        reply.writeTo(results);
    }
}
