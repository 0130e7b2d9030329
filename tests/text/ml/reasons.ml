(* RUN: not miser check %s 2>&1 | FileCheck %s *)
(* RUN: not miser check --filter=cat %s 2>&1 | FileCheck %s --check-prefix=FILTERED *)
(* RUN: miser audit --zero-alloc-check=none %s 2>&1 | FileCheck %s --check-prefix=AUDIT *)
(* RUN: miser audit --zero-alloc-check=none --uncalled %s 2>&1 | FileCheck %s --check-prefix=ALL *)

let last = ref None
let rec keep n x = if n = 0 then (last := x; 0) else 1 + keep (n - 1) x
let rec find n = if n = 0 then Some !last else (let found = find (n - 1) in print_int n; found)
let[@inline never] hidden n = (n, n)

let[@zero_alloc] stores n = keep 3 (Some n)
let[@zero_alloc] gives f n = f (find n)
let[@zero_alloc] hides n = fst (hidden n)
let loops n = for[@zero_alloc] i = 1 to n do last := Some i done

(*
CHECK: note: allocates the constructor `Some` here; it is stored at line 7
CHECK: note: `find` allocates the constructor `Some` here; it is given to code that may keep it at line 12
CHECK: note: `hidden` allocates a tuple here; it is the result of a function whose attribute hides its body at line 13
CHECK: error[zero-alloc]: this loop may allocate
CHECK: note: allocates the constructor `Some` here; it is stored{{$}}

FILTERED: error[zero-alloc]: this loop may allocate

AUDIT: function
AUDIT-NEXT: {{^}}stores
AUDIT-NOT: {{^}}keep
AUDIT: and 4 functions with no counted call
AUDIT: Inlined calls are counted only for a promise

ALL: {{^}}hides
ALL: {{^}}keep
*)
