# The rdmamap command, for the exporter and the Kubernetes driver. From the root of a checkout:
#
#   docker build -f deploy/Dockerfile -t rdmamap:0.3.0 .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Dquick -Dmaven.test.skip -pl rdmamap-cli -am package \
  && mkdir -p /opt/rdmamap \
  && tar -xzf rdmamap-cli/target/rdmamap-*.tar.gz -C /opt/rdmamap --strip-components=1

# From Java 22 on, system calls need no native library, and so no folder to unpack one in.
FROM eclipse-temurin:25-jre
COPY --from=build /opt/rdmamap /opt/rdmamap
ENV PATH=/opt/rdmamap/bin:$PATH
# The first run saves the classes that make later runs start sooner.
RUN rdmamap --version
USER 65534:65534
EXPOSE 9879
ENTRYPOINT ["/opt/rdmamap/bin/rdmamap"]
# A container's /dev has no RDMA device node, so the exporter looks at sysfs alone.
CMD ["serve", "--root=/sys"]
