(* RUN: miser dump --stage=unbox-results %s | FileCheck %s --implicit-check-not=Unbox_large.plain.2
   RUN: miser check --remarks=unbox-results %s 2>&1 | FileCheck %s --check-prefix=REMARK
   A large function that returns a list is copied only for a promise, of a function or of a loop.
   CHECK-DAG: function @Unbox_large.for_function.2
   CHECK-DAG: function @Unbox_large.for_loop.2
   One that builds no list is copied for each level of nesting, with no promise.
   CHECK-DAG: function @Unbox_large.nested.2(v0: int) -> word, word, word
   REMARK: `Unbox_large.plain` returns its result as a block: it is too large to copy
*)
let[@inline] mix n = (((n * 31) lxor (n lsr 3) * 17) + (n land 5)) lxor (n lsl 2)
let[@inline] mix4 n = mix (mix (mix (mix n)))
let[@inline] mix16 n = mix4 (mix4 (mix4 (mix4 n)))
let[@inline] large n = if n = 0 then [] else [ mix16 (mix16 (mix16 n)) ]
let[@inline] head = function [] -> 0 | first :: _ -> first

let plain n = large n
let for_function n = large n
let for_loop n = large n

let unproved n = head (plain n)
let[@zero_alloc] proved n = head (for_function n)

let partly_proved n =
  let total = ref 0 in
  for[@zero_alloc] i = 1 to n do
    total := !total + head (for_loop i)
  done;
  string_of_int !total

let nested n = if n = 0 then None else Some (n + 1, mix16 (mix16 (mix16 (mix16 n))))
let sum n = match nested n with None -> 0 | Some (a, b) -> a + b
