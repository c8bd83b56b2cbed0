package io.rdmamap.agent.dra;

import static io.rdmamap.agent.dra.Message.EMPTY;

import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCalls;
import io.rdmamap.device.RdmaException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The two gRPC services that a kubelet asks of a driver, with the numbers of their fields. */
final class KubeletProtocol {
  static final String REGISTRATION = "pluginregistration.Registration";
  static final String PLUGIN = "k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin";

  private KubeletProtocol() {}

  /** Tells a kubelet that has found the socket who we are, and where {@link #plugin} listens. */
  static ServerServiceDefinition registration(Path endpoint, Consumer<String> log) {
    Message info =
        EMPTY
            .with(/* type */ 1, "DRAPlugin")
            .with(/* name */ 2, Claim.DRIVER)
            .with(/* endpoint */ 3, endpoint.toString())
            .with(/* supported_versions */ 4, "v1.DRAPlugin");
    UnaryOperator<Message> notified =
        status -> {
          String error = status.text(/* error */ 2);
          log.accept(
              error.isEmpty()
                  ? "registered with the kubelet"
                  : "the kubelet did not register the driver, and will try again: " + error);
          return EMPTY;
        };
    return ServerServiceDefinition.builder(REGISTRATION)
        .addMethod(serve(REGISTRATION, "GetInfo", request -> info))
        .addMethod(serve(REGISTRATION, "NotifyRegistrationStatus", notified))
        .build();
  }

  static ServerServiceDefinition plugin(Preparer preparer, Consumer<String> log) {
    Function<Claim.Id, Message> prepare =
        id -> {
          Message result = EMPTY;
          for (Claim.Device device : preparer.prepare(id)) {
            result =
                result.with(
                    /* devices */ 1,
                    EMPTY
                        .with(/* request_names */ 1, device.request())
                        .with(/* pool_name */ 2, device.pool())
                        .with(/* device_name */ 3, device.name())
                        .with(/* cdi_device_ids */ 4, CdiFolder.deviceOf(id)));
          }
          return result;
        };
    Function<Claim.Id, Message> unprepare =
        id -> {
          preparer.unprepare(id);
          return EMPTY;
        };
    return ServerServiceDefinition.builder(PLUGIN)
        .addMethod(serve(PLUGIN, "NodePrepareResources", eachClaim(prepare, /* error */ 2, log)))
        .addMethod(
            serve(PLUGIN, "NodeUnprepareResources", eachClaim(unprepare, /* error */ 1, log)))
        .build();
  }

  /** Both calls take claims, and answer with a map from each claim's UID to its own result. */
  private static UnaryOperator<Message> eachClaim(
      Function<Claim.Id, Message> work, int errorField, Consumer<String> log) {
    return request -> {
      Message reply = EMPTY;
      for (Message claim : request.all(/* claims */ 1)) {
        String namespace = claim.text(1);
        String uid = claim.text(2);
        String name = claim.text(3);
        Message result;
        try {
          result = work.apply(new Claim.Id(namespace, name, uid));
        } catch (RdmaException | UncheckedIOException | IllegalArgumentException e) {
          log.accept("cannot serve the claim " + namespace + "/" + name + ": " + e.getMessage());
          result = EMPTY.with(errorField, String.valueOf(e.getMessage()));
        }
        reply =
            reply.with(/* claims */ 1, EMPTY.with(/* key */ 1, uid).with(/* value */ 2, result));
      }
      return reply;
    };
  }

  static MethodDescriptor<Message, Message> method(String service, String name) {
    return MethodDescriptor.newBuilder(Message.MARSHALLER, Message.MARSHALLER)
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName(MethodDescriptor.generateFullMethodName(service, name))
        .build();
  }

  private static ServerMethodDefinition<Message, Message> serve(
      String service, String name, UnaryOperator<Message> answer) {
    return ServerMethodDefinition.create(
        method(service, name),
        ServerCalls.asyncUnaryCall(
            (request, reply) -> {
              try {
                reply.onNext(answer.apply(request));
                reply.onCompleted();
              } catch (StatusRuntimeException e) {
                reply.onError(e);
              }
            }));
  }
}
