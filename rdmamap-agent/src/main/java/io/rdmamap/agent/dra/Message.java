package io.rdmamap.agent.dra;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A protocol buffer whose fields go by number. The kubelet's messages that matter here hold only
 * text and other messages, so they need no generated classes, and the build needs no protoc.
 */
record Message(ByteString bytes) {
  static final Message EMPTY = new Message(ByteString.EMPTY);

  static final MethodDescriptor.Marshaller<Message> MARSHALLER =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(Message message) {
          return message.bytes.newInput();
        }

        @Override
        public Message parse(InputStream in) {
          try {
            return new Message(ByteString.readFrom(in));
          } catch (IOException e) {
            throw malformed(e);
          }
        }
      };

  Message with(int field, String text) {
    return with(field, new Message(ByteString.copyFromUtf8(text)));
  }

  /** Returns this message with one more value of a field. */
  Message with(int field, Message value) {
    ByteString.Output added = ByteString.newOutput();
    CodedOutputStream out = CodedOutputStream.newInstance(added);
    try {
      out.writeBytes(field, value.bytes);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Message(bytes.concat(added.toByteString()));
  }

  /** Returns a field's text, which is empty if the field is absent. */
  String text(int field) {
    return all(field).stream().reduce(EMPTY, (earlier, later) -> later).bytes.toStringUtf8();
  }

  /** Returns the values of a repeated field. */
  List<Message> all(int field) {
    List<Message> values = new ArrayList<>();
    CodedInputStream in = bytes.newCodedInput();
    try {
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        if (WireFormat.getTagFieldNumber(tag) == field
            && WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
          values.add(new Message(in.readBytes()));
        } else {
          in.skipField(tag);
        }
      }
    } catch (IOException e) {
      throw malformed(e);
    }
    return values;
  }

  private static RuntimeException malformed(IOException cause) {
    return Status.INVALID_ARGUMENT
        .withDescription("the request is no protocol buffer: " + cause.getMessage())
        .asRuntimeException();
  }
}
