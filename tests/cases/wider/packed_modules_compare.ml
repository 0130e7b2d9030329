(* A packed module compares and hashes as the tuple of its values, in the order of its signature. *)
module type POINT = sig
  type t

  val y : t
  val x : float

  module Label : sig
    val text : string
    val sizes : int list
  end

  val last : char
end

module type NOTHING = sig val none : 'a list val size : int val pick : 'a -> 'a option end
module type EMPTY = sig end
module type FAILING = sig exception Stop of int val code : int end
module type STEP = sig val size : int val next : int -> int end

let point (type a) (y : a) x text =
  (module struct
    type t = a

    let last = 'z'
    let x = x
    let y = y

    module Label = struct
      let sizes = [ String.length text ]
      let text = text
    end
  end : POINT)

let failing code = (module struct exception Stop of int let code = code end : FAILING)
let step size = (module struct let size = size let next n = n + size end : STEP)
let show p q = Printf.printf "%d %b %d\n" (compare p q) (p = q) (Hashtbl.hash p)

type any = Any : 'a list -> any [@@unboxed]

let () =
  show (point 1 2. "a") (point 1 2. "a");
  show (point 2 1. "a") (point 1 2. "a");
  show (point [ "y" ] 2. "a") (point [ "y" ] 2. "b");
  show (point 1 nan "a") (point 1 nan "a");
  show (point 1 0. "") (point "one" 0. "");
  show [ (module struct end : EMPTY) ] [ (module List : EMPTY) ];
  show (Any [ (1, "a") ]) (Any [ (1, "b") ]);
  let nothing size = (module struct let none = [] let size = size let pick x = Some x end : NOTHING) in
  let module N = (val nothing 1) in
  Printf.printf "%d %b\n" (compare (nothing 1) (nothing 2)) (N.pick (1 :: N.none) = Some [ 1 ]);
  let first = failing 1 in
  Printf.printf "%b %b\n" (first = first) (first = failing 1);
  Printf.printf "%d\n" (compare (step 1) (step 2));
  (try ignore (step 1 = step 1) with Invalid_argument message -> print_endline message);
  let module P = (val point 3 4. "four") in
  Printf.printf "%g %s %c\n" P.x P.Label.text P.last
