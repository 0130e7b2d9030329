(* fuzz: Atomic Complex Digest Digest.BLAKE128 Digest.BLAKE512 Dynarray Float.Array Float.ArrayLabels *)
(* skip: Digest.channel Digest.output Digest.input Digest.BLAKE128.channel Digest.BLAKE128.output Digest.BLAKE128.input
   Digest.BLAKE512.channel Digest.BLAKE512.output Digest.BLAKE512.input Atomic.fetch_and_add Atomic.incr Atomic.decr *)

let int = drawn_by (fun () -> int.draw () mod 1000) int
let atomic_t = let cells = pool (fun () -> Atomic.make (item.draw ())) (fun cell -> item.show (Atomic.get cell)) in fun (_ : item kind) -> cells

(* The sign of a computed nan is not promised. *)
let float = { float with show = (fun x -> if x <> x then say "nan" else float.show x) }

let complex_t =
  kind (fun () -> let re = float.draw () in { Complex.re; im = float.draw () }) (fun z -> float.show z.re; float.show z.im)

let string =
  let draw () =
    let length = if one_in 2 then one_of [| 16; 32; 64; 128; 256 |] else below 300 in
    String.init length (fun _ -> if one_in 100 then char.draw () else one_of [| '0'; '9'; 'a'; 'F' |])
  in
  drawn_by draw string

let bytes = drawn_by (fun () -> Bytes.of_string (string.draw ())) (only_shown ignore)
let digest_t = string
let digest_blake128_t = string
let digest_blake512_t = string

(* When a traversal notices that the length has changed is not promised, so callbacks leave the arrays alone. *)
let dynarray_t =
  let show a = (list item).show (Dynarray.to_list a); say_int (Dynarray.capacity a) in
  let arrays = pool (fun () -> Dynarray.of_list ((list item).draw ())) show in
  fun (_ : item kind) -> { arrays with draw = (fun () -> is_mischievous := false; arrays.draw ()) }

(* skip: Float.Array.create Float.Array.unsafe_get Float.Array.unsafe_set Float.ArrayLabels.create
   Float.ArrayLabels.unsafe_get Float.ArrayLabels.unsafe_set *)
let floatarray =
  pool ~has_identity:(fun a -> Float.Array.length a > 0)
    (fun () -> Float.Array.of_list ((list float).draw ()))
    (fun a -> (list float).show (Float.Array.to_list a))

let float_array_t = floatarray
let float_arraylabels_t = floatarray
let () = call "compare" compare (floatarray @-> floatarray @-> int)
