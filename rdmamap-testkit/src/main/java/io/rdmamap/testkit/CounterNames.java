package io.rdmamap.testkit;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;

/**
 * Each driver's counter files, and their widths. This is kept apart from the core's catalogue on
 * purpose: a fake that asked the code under test for the truth could not show it wrong.
 */
final class CounterNames {
  static final ImmutableSet<String> NONE = ImmutableSet.of();

  private static final ImmutableMap<String, Integer> NARROW =
      ImmutableMap.<String, Integer>builder()
          .put("local_link_integrity_errors", 4)
          .put("excessive_buffer_overrun_errors", 4)
          .put("link_error_recovery", 8)
          .put("link_downed", 8)
          .put("port_xmit_constraint_errors", 8)
          .put("port_rcv_constraint_errors", 8)
          .put("symbol_error", 16)
          .put("port_rcv_errors", 16)
          .put("port_rcv_remote_physical_errors", 16)
          .put("port_rcv_switch_relay_errors", 16)
          .put("port_xmit_discards", 16)
          .put("VL15_dropped", 16)
          .put("port_xmit_wait", 32)
          .build();

  static final ImmutableSet<String> BASIC =
      names(NARROW.keySet(), "port_{xmit,rcv}_{data,packets}");
  static final ImmutableSet<String> EXTENDED =
      names(BASIC, "{unicast,multicast}_{xmit,rcv}_packets");

  static final ImmutableSet<String> CM_GROUPS =
      names(NONE, "cm_tx_{msgs,retries} cm_rx_{msgs,duplicates}");
  static final ImmutableSet<String> CM_MESSAGES =
      names(NONE, "req mra rej rep rtu dreq drep sidr_req sidr_rep lap apr");

  private static final ImmutableSet<String> MLX5_32_BIT =
      names(
          NONE,
          """
          rx_{write,read,atomic}_requests rx_dct_connect out_of_{buffer,sequence} duplicate_request
          {rnr_nak_retry,packet_seq,implied_nak_seq,local_ack_timeout}_err resp_local_length_error
          {req,resp}_{cqe_error,cqe_flush_error,remote_access_errors} req_remote_invalid_request
          req_{transport,rnr}_retries_exceeded roce_adp_retrans{,_to}
          roce_slow_restart{,_cnps,_trans}
          """);
  static final ImmutableSet<String> MLX5 = names(MLX5_32_BIT, "rx_icrc_encapsulated");
  static final ImmutableSet<String> MLX5_ROCE =
      names(MLX5, "rp_cnp_{ignored,handled} np_ecn_marked_roce_packets np_cnp_sent");

  static final ImmutableSet<String> MLX4_PORT =
      names(
          NONE,
          """
          rq_num_{lle,lqpoe,lpe,wrfe,rire,rae,rnr,oos,dup}
          sq_num_{lle,lqpoe,lpe,wrfe,mwbe,bre,rire,rae,roe,tree,rree,rnr,oos,to}
          """);
  static final ImmutableSet<String> MLX4_DEVICE = names(MLX4_PORT, "num_cqovf rq_num_udsdprd");

  static final ImmutableSet<String> RXE =
      names(
          NONE,
          """
          {sent,rcvd}_pkts {duplicate,out_of_seq}_request {rcvd,send}_rnr_err rcvd_seq_err
          ack_deferred retry{,_rnr}_exceeded_err completer_retry_err send_err link_downed
          rdma_{sends,recvs}
          """);

  static final ImmutableSet<String> EFA_DEVICE =
      names(
          NONE,
          """
          {submitted,completed,no_completion}_cmds keep_alive_rcvd
          {cmds,alloc_pd,create_qp,create_cq,reg_mr,alloc_ucontext,create_ah,mmap}_err
          """);
  static final ImmutableSet<String> EFA_PORT =
      names(
          NONE,
          """
          {tx,rx}_{bytes,pkts} rx_drops {send,recv}_{bytes,wrs} rdma_{read,write}_{wrs,bytes,wr_err}
          rdma_read_resp_bytes rdma_write_recv_bytes
          """);

  static final ImmutableSet<String> BNXT_RE =
      names(
          NONE,
          """
          {active,watermark}_{pds,ahs,qps,rc_qps,ud_qps,srqs,cqs,mrs,mws} db_fifo_register
          resize_cq_cnt {tx,rx}_{pkts,bytes} recoverable_errors {tx,rx}_roce_{errors,discards}
          to_retransmits {seq_err,rnr}_naks_rcvd max_retry_exceeded missing_resp dup_req
          {unrecoverable,bad_resp,local_qp_op,local_protection,mem_mgmt_op}_err oos_drop_count
          remote_{invalid_req,access,op}_err
          res_{cmp,cq_load,mem,opcode,rem_inv,srq,srq_load,wqe_format}_err
          res_{exceed_max,exceeds_wqe,invalid_dup_rkey,irrq_oflow,length_mismatch}
          res_{unaligned_atomic,unsup_opcode}
          res_{tx,rx}_{domain_err,invalid_rkey,no_perm,pci_err,range_err}
          {tx,rx}_{atomic_req,read_req,read_resp,write_req,send_req} {tx,rx}_roce_only_{pkts,bytes}
          rx_roce_good_{pkts,bytes} rx_out_of_buffer {tx,rx}_cnp_pkts rx_ecn_marked_pkts
          pacing_{reschedule,complete,alerts}
          """);

  static final ImmutableSet<String> IRDMA =
      names(
          NONE,
          """
          ip{4,6}{In,Out}{,Mcast}{Octets,Pkts} ip{4,6}In{Discards,TruncatedPkts,ReasmRqd}
          ip{4,6}Out{SegRqd,NoRoutes} tcp{In,Out,Retrans}Segs tcpIn{Opt,Proto}Errors
          iw{In,Out}Rdma{Reads,Sends,Writes} iwRdma{Bnd,Inv} rxVlanErrors {Rx,Tx}UDP
          """);
  static final ImmutableSet<String> IRDMA_GEN2 =
      names(IRDMA, "cnp{Handled,Ignored,Sent} RxECNMrkd");

  static final ImmutableSet<String> HFI1_DEVICE =
      names(
          NONE,
          """
          Dc{,Mc}{Xmit,Rcv}Pkts Dc{Xmit,Rcv}Flits DcDroppedPkt {vTx,Pio,Kmem,Tid}Wait
          Dc{Rx,Tx}Replay DcLinkSeqCrc RcvOverflow,32
          DRIVER_{KernIntr,ErrorIntr,Tx_Errs,Rcv_Errs,HW_Errs,NoPIOBufs,CtxtsOpen,RcvLen_Errs}
          DRIVER_Egr{Buf,Hdr}Full
          """);
  static final ImmutableSet<String> HFI1_PORT =
      names(
          NONE,
          "{Tx,Rx}{Pkt,Words} TxWait TxDropped,32 SwLink{Down,Up},32 LoopPkts PktDrop RcResend");

  static final ImmutableSet<String> IONIC =
      names(
          NONE,
          """
          {tx,rx}_rdma_{u,m}cast_{bytes,pkts} {tx,rx}_rdma_cnp_pkts rx_rdma_{ecn,mtu_discard}_pkts
          tx_rdma_retx_{bytes,pkts} tx_rdma_ack_timeout {req,resp}_rx_cqe_{err,flush}
          req_rx_{pkt_seq,rnr_retry,rmt_acc,rmt_req,oper,impl_nak_seq}_err
          req_rx_{dup_response,inval_pkts} req_tx_{loc_acc,loc_oper,mem_mgmt,retry_excd}_err
          {req,resp}_tx_loc_sgl_inv_err resp_rx_{dup_request,outouf_seq,inval_request}
          resp_rx_outof_{buf,atomic} resp_rx_{loc_len,loc_oper,s0_table}_err
          resp_tx_{pkt_seq,rmt_inval_req,rmt_acc,rmt_oper,rnr_retry}_err
          """);

  static final ImmutableSet<String> MANA_PORT =
      names(
          NONE,
          """
          requester_{timeout,oos_nak,rnr_nak,implicit_nak,readresp_psn_mismatch}
          requester_{,rnr_nak_}retries_exceeded requestor_local_prot_error
          responder_{rnr_nak,oos,dup_request,malformed_wqe}
          responder_{local_len,rem_access,local_qp}_error {general_hw,total_fatal}_error
          nak_{inv_req,access_error,opp_error,inv_read} received_cnps num_qps_{congested,recovered}
          rate_inc_events current_rate dup_rx_requests {tx,rx}_{bytes,packets}
          rx_{send,write,read}_requests
          """);
  static final ImmutableSet<String> MANA_DEVICE =
      names(
          NONE,
          "sent_cnps received_{ecns,cnp_count} qp_{congested,recovered}_events rate_inc_events");

  private CounterNames() {}

  /** The width of a file in {@code counters/}, whose set decides for data and packets. */
  static int portCounterBits(String name, boolean extended) {
    return NARROW.getOrDefault(name, extended ? 64 : 32);
  }

  /** The width of a file in {@code hw_counters/}, under the given bus driver. */
  static int hwCounterBits(String name, String driver) {
    boolean narrow =
        name.endsWith(",32")
            || driver.startsWith("mlx4")
            || (driver.startsWith("mlx5") && MLX5_32_BIT.contains(name.replace("vport_", "")));
    return narrow ? 32 : 64;
  }

  /** Adds the words of {@code patterns} to {@code base}, with braces expanded as a shell does. */
  private static ImmutableSet<String> names(ImmutableSet<String> base, String patterns) {
    ImmutableSet.Builder<String> names = ImmutableSet.<String>builder().addAll(base);
    for (String pattern : Splitter.onPattern("\\s+").omitEmptyStrings().split(patterns)) {
      names.addAll(expand(pattern));
    }
    return names.build();
  }

  private static ImmutableList<String> expand(String pattern) {
    int open = pattern.indexOf('{');
    if (open < 0) {
      return ImmutableList.of(pattern);
    }
    int close = pattern.indexOf('}');
    ImmutableList.Builder<String> names = ImmutableList.builder();
    for (String choice : Splitter.on(',').split(pattern.substring(open + 1, close))) {
      names.addAll(expand(pattern.substring(0, open) + choice + pattern.substring(close + 1)));
    }
    return names.build();
  }
}
