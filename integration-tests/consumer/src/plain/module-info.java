module plain {
  requires io.rdmamap.testkit;
}
