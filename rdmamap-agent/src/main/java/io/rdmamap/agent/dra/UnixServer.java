package io.rdmamap.agent.dra;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import java.io.Closeable;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** One gRPC service on a Unix socket of the JDK's, which only this user may call. */
record UnixServer(Path socket, Server server, EventLoopGroup loop) implements Closeable {
  /** Replaces the socket that a driver which was killed has left. */
  static UnixServer start(Path socket, ServerServiceDefinition service) throws IOException {
    Files.deleteIfExists(socket);
    EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    Server server =
        NettyServerBuilder.forAddress(UnixDomainSocketAddress.of(socket))
            .channelType(NioServerDomainSocketChannel.class)
            .withChildOption(ChannelOption.SO_KEEPALIVE, null) // Only TCP has it.
            .bossEventLoopGroup(loop)
            .workerEventLoopGroup(loop)
            .addService(service)
            .build();
    UnixServer started = new UnixServer(socket, server, loop);
    try {
      server.start();
      Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-------"));
      return started;
    } catch (IOException e) {
      started.close();
      throw e;
    }
  }

  /** A call that is cut off does no harm: the kubelet repeats it. */
  @Override
  public void close() throws IOException {
    server.shutdownNow();
    loop.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly();
    Files.deleteIfExists(socket);
  }
}
