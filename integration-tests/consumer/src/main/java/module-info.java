module com.example.plugin {
  requires io.rdmamap;
}
