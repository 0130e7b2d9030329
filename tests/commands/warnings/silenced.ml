(* The attribute. The numbers are those of the warnings that ocamlopt 5.3 gives. *)
let f x y = x + y
let case1 () = let[@warning "-26"] a = 1 in ()
let case2 () = let a = 1 [@@warning "-26"] in let b = 1 in () (* 26 *)
let case3 () = (let a = 1 in ()) [@warning "-26"]
let case4 () = let a = 1 in () [@@warning "-unused-var"]
let case5 () = let a = 1 in () [@@ocaml.warning "-a"]
let case6 () = let a = 1 in () [@@warning "-20..30"]
let case7 () = let a = 1 in () [@@warning "y"]
let case8 () = let a = 1 in () [@@warning "-a+26"] (* 26 *)
let case9 () = let a = (let b = 1 in 2) [@@warning "-26"] in ()
let case10 () = let[@warning "-26"] a = 1 and b = 2 in () (* 26 *)
let case11 () = let[@foo] Some a = Some 1 in () (* 8 26 *)
let case12 x = match x with (_ as b) -> () [@warning "-26"] (* 26 *)
let case13 () = let[@warning "-26"] (a, b) = 1, 2 in ()
let case14 () = let rec f x = g x and[@warning "-26"] g x = x in () (* 26 *)
let case15 () = let[@warning "-26"] a = 1 in let b = 2 in () (* 26 *)
let case16 = fun[@warning "-26"] () -> let a = 1 in ()
let case17 () = let[@warning "-26"] Some (_ as a) = None in let b = 1 in () (* 8 26 *)
let case18 () = (1; ()) [@warning "-10"]
let case19 () = (f 1; ()) [@warning "-5"]
let case20 c = (match c with 0 -> 1) [@warning "-8"]
let case21 c = match[@warning "-8"] c with 0 -> 1
let case22 c = let[@warning "-8"] 0 = c in ()
module M = struct [@@@warning "-10"] let a () = 1; () end
let case23 () = 1; () (* 10 *)
module N = struct let a () = 1; () end [@@warning "-10"]
let case24 () = (1; ()) [@warning "-x1x"] (* 10 47 *)
let case25 () = (1; ()) [@warning 3] (* 10 47 *)
let case26 () = (1; ()) [@warning "-5, -non-unit-statement"] (* 10 47 *)
let case27 () = (1; ()) [@warning "-5,-non-unit-statement"] (* 10 47 *)
let case28 () = (1; ()) [@warning "-S"]
let case30 () = (1; ()) [@warning "-s"]
let case31 () = (1; ()) [@warning "s"]
let case32 () = (1; ()) [@warning "-a+non-unit-statement"]
let case33 () = (1; ()) [@warning "-5-10"]
let case34 () = (1; ()) [@warning "-5 -10"] (* 10 47 *)
let case35 () = ((1; ()) [@warning "non-unit-statement"]) [@warning "-10"] (* 10 *)
let case36 () = ((1; ()) [@warning "S"]) [@warning "-10"] (* 10 *)
let case37 () = (1; ()) [@warning "-10"] [@warning "+10"]
let case38 () = (1; ()) [@warning "+10"] [@warning "-10"] (* 10 *)
let case39 () = (1; ()) [@warning "-999"] (* 10 *)
;; (1; ()) [@@warning "-10"]
include struct let case40 () = 1; () end [@@warning "-10"]
module O = struct[@warning "-10"] let case41 () = 1; () end
open struct let case42 () = 1; () end [@@warning "-10"]
[@@@warning "-26"]
let after () = let a = 1 in 1; () (* 10 *)
[@@@warning "+26-10"]
let later () = let a = 1 in 1; () (* 26 *)
