(* RUN: miser opt -O0 --passes=clean-up,streams %s | FileCheck %s *)

type stream = Nil | Cons of int * (unit -> stream)

let rec from n () = Cons (n, from (n + 1))
let rec last_below limit last items =
  match items () with Cons (n, rest) when n < limit -> last_below limit n rest | _ -> last
let run first = last_below 10 0 (from first)

(* The generic body still calls an unknown closure. The copy calls `from`, for every item.
CHECK-LABEL: function @Streams.last_below(
CHECK: apply
CHECK-LABEL: function @Streams.run
CHECK: call @Streams.last_below.2
CHECK-LABEL: function @Streams.last_below.2{{.*}}a known sequence
CHECK-NOT: apply
CHECK: call @Streams.from
CHECK-NOT: apply
*)
