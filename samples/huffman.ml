(* Huffman coding. Building the tree allocates freely; packing and unpacking bits, which is done for every byte,
   is proved not to. See where the memory goes with

     miser audit --sites samples/huffman.ml *)

type tree = Leaf of char | Fork of tree * tree

(* A set ordered by weight serves as the priority queue. *)
module Forest = Set.Make (struct
  type t = int * tree
  let compare = compare
end)

let build text =
  let counts = Array.make 256 0 in
  String.iter (fun c -> counts.(Char.code c) <- counts.(Char.code c) + 1) text;
  let pop forest =
    let lightest = Forest.min_elt forest in
    (lightest, Forest.remove lightest forest)
  in
  let rec join forest =
    match pop forest with
    | (_, tree), rest when Forest.is_empty rest -> tree
    | (weight, left), rest ->
        let (more, right), rest = pop rest in
        join (Forest.add (weight + more, Fork (left, right)) rest)
  in
  Seq.init 256 (fun code -> (counts.(code), Leaf (Char.chr code)))
  |> Seq.filter (fun (count, _) -> count > 0)
  |> Forest.of_seq |> join

(* For each character, the turns that lead to it: [true] is right. *)
let codes tree =
  let table = Array.make 256 [] in
  let rec walk path = function
    | Leaf c -> table.(Char.code c) <- List.rev path
    | Fork (left, right) ->
        walk (false :: path) left;
        walk (true :: path) right
  in
  walk [] tree;
  table

type bits = { bytes : bytes; mutable position : int }

let write bits bit =
  let at = bits.position in
  bits.position <- at + 1;
  let byte = Char.code (Bytes.get bits.bytes (at / 8)) in
  Bytes.set bits.bytes (at / 8) (Char.chr (byte lor (Bool.to_int bit lsl (at mod 8))))

let read bits =
  let at = bits.position in
  bits.position <- at + 1;
  Char.code (Bytes.get bits.bytes (at / 8)) land (1 lsl (at mod 8)) <> 0

(* No closure is built here: Miser specialises the iterators to their arguments. *)
let[@zero_alloc] encode table text bits = String.iter (fun c -> List.iter (write bits) table.(Char.code c)) text

let[@zero_alloc] decode tree bits output =
  let rec next = function Leaf c -> c | Fork (left, right) -> next (if read bits then right else left) in
  for i = 0 to Bytes.length output - 1 do
    Bytes.set output i (next tree)
  done

let () =
  let verse n = Printf.sprintf "%d green bottles hanging on the wall, and if one should accidentally fall, " n in
  let text = String.concat "" (List.init 100 (fun i -> verse (100 - i))) in
  let tree = build text in
  let table = codes tree and length = String.length text in
  let packed = { bytes = Bytes.make length '\000'; position = 0 } and unpacked = Bytes.create length in
  encode table text packed;
  decode tree { packed with position = 0 } unpacked;
  " elw7"
  |> String.iter (fun c ->
         let digits = List.map (fun bit -> if bit then "1" else "0") table.(Char.code c) in
         Printf.printf "%C is %s\n" c (String.concat "" digits));
  Printf.printf "%d bytes became %d, and came back %s\n" length ((packed.position + 7) / 8)
    (if Bytes.to_string unpacked = text then "intact" else "damaged")
