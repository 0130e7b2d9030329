(* Arrays. A function that must not allocate raises a constant exception and does not call `invalid_arg`. *)

type 'a t = 'a array

external length : 'a array -> int = "%length"
external get : 'a array -> int -> 'a = "%array_get"
external set : 'a array -> int -> 'a -> unit = "%array_set"
external unsafe_get : 'a array -> int -> 'a = "%array_unsafe_get"
external unsafe_set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
external make : int -> 'a -> 'a array = "%array_make"
external append : 'a array -> 'a array -> 'a array = "miser_array_append"

open struct
  external unsafe_sub : 'a array -> int -> int -> 'a array = "miser_array_sub"
  external unsafe_blit : 'a array -> int -> 'a array -> int -> int -> unit = "miser_array_blit"
  external unsafe_fill : 'a array -> int -> int -> 'a -> unit = "miser_array_fill"
  let is_outside array start count = start < 0 || count < 0 || start > length array - count

  (* Naming List would make every program that indexes an array pay for typing it. *)
  let rec list_length count = function [] -> count | _ :: rest -> list_length (count + 1) rest
  let rec store array i = function [] -> () | x :: rest -> unsafe_set array i x; store array (i + 1) rest
  let rec total_length total = function [] -> total | part :: rest -> total_length (total + length part) rest

  let rec store_parts array start = function
    | [] -> ()
    | part :: rest ->
        unsafe_blit part 0 array start (length part);
        store_parts array (start + length part) rest
end

(* ---- Making and copying ---- *)

let create_float count =
  if count < 0 || count >= 1 lsl 54 then raise (Invalid_argument "Float.Array.create");
  make count 0.

let init count f =
  if count < 0 then raise (Invalid_argument "Array.init");
  if count = 0 then [||]
  else begin
    let array = make count (f 0) in
    for i = 1 to count - 1 do unsafe_set array i (f i) done;
    array
  end

let make_matrix rows columns x =
  if columns < 0 then raise (Invalid_argument "Array.make_matrix");
  let matrix = make rows [||] in
  for row = 0 to rows - 1 do unsafe_set matrix row (make columns x) done;
  matrix

let init_matrix rows columns f =
  if columns < 0 then raise (Invalid_argument "Array.init_matrix");
  let matrix = make rows [||] in
  for row = 0 to rows - 1 do unsafe_set matrix row (init columns (fun column -> f row column)) done;
  matrix

let rec concat = function
  | [] -> [||]
  | part :: rest when length part = 0 -> concat rest
  | part :: _ as parts ->
      let array = make (total_length 0 parts) (unsafe_get part 0) in
      store_parts array 0 parts;
      array

let copy array = unsafe_sub array 0 (length array)

let sub array start count =
  if is_outside array start count then raise (Invalid_argument "Array.sub");
  unsafe_sub array start count

let fill array start count x =
  if is_outside array start count then raise (Invalid_argument "Array.fill");
  unsafe_fill array start count x

let blit source source_start target target_start count =
  if is_outside source source_start count || is_outside target target_start count then
    raise (Invalid_argument "Array.blit");
  unsafe_blit source source_start target target_start count

(* ---- Traversal ---- *)

let iter (f : 'a -> unit) array = for i = 0 to length array - 1 do f (unsafe_get array i) done
let iteri (f : int -> 'a -> unit) array = for i = 0 to length array - 1 do f i (unsafe_get array i) done
let map f array = init (length array) (fun i -> f (unsafe_get array i))
let mapi f array = init (length array) (fun i -> f i (unsafe_get array i))
let map_inplace f array = for i = 0 to length array - 1 do unsafe_set array i (f (unsafe_get array i)) done
let mapi_inplace f array = for i = 0 to length array - 1 do unsafe_set array i (f i (unsafe_get array i)) done

let fold_left f initial array =
  let total = ref initial in
  for i = 0 to length array - 1 do total := f !total (unsafe_get array i) done;
  !total

let fold_right f array initial =
  let total = ref initial in
  for i = length array - 1 downto 0 do total := f (unsafe_get array i) !total done;
  !total

let fold_left_map f initial array =
  let total = ref initial in
  let mapped = map (fun x -> let next, y = f !total x in total := next; y) array in
  (!total, mapped)

let iter2 (f : 'a -> 'b -> unit) a b =
  if length a <> length b then raise (Invalid_argument "Array.iter2: arrays must have the same length");
  for i = 0 to length a - 1 do f (unsafe_get a i) (unsafe_get b i) done

let map2 f a b =
  if length a <> length b then raise (Invalid_argument "Array.map2: arrays must have the same length");
  init (length a) (fun i -> f (unsafe_get a i) (unsafe_get b i))

let split pairs = (map fst pairs, map snd pairs)

let combine a b =
  if length a <> length b then raise (Invalid_argument "Array.combine");
  map2 (fun x y -> (x, y)) a b

(* ---- Searching ---- *)

open struct
  (* The first index from i on at which `holds` gives `answer`, or else the length. *)
  let rec search holds (answer : bool) array i =
    if i < length array && holds (unsafe_get array i) <> answer then search holds answer array (i + 1) else i

  let rec search2 holds (answer : bool) a b i =
    if i < length a && holds (unsafe_get a i) (unsafe_get b i) <> answer then search2 holds answer a b (i + 1)
    else i

  let rec mem_from i x array =
    i < length array && (compare (unsafe_get array i) x = 0 || mem_from (i + 1) x array)

  let rec memq_from i x array = i < length array && (unsafe_get array i == x || memq_from (i + 1) x array)

  let rec find_map_from i f array =
    if i = length array then None
    else match f i (unsafe_get array i) with None -> find_map_from (i + 1) f array | found -> found
end

let for_all holds array = search holds false array 0 = length array
let exists holds array = search holds true array 0 < length array

let for_all2 holds a b =
  if length a <> length b then raise (Invalid_argument "Array.for_all2");
  search2 holds false a b 0 = length a

let exists2 holds a b =
  if length a <> length b then raise (Invalid_argument "Array.exists2");
  search2 holds true a b 0 < length a

let mem x array = mem_from 0 x array
let memq x array = memq_from 0 x array
let find_mapi f array = find_map_from 0 f array
let find_map f array = find_map_from 0 (fun _ x -> f x) array
let find_opt holds array = find_map_from 0 (fun _ x -> if holds x then Some x else None) array
let find_index holds array = find_map_from 0 (fun i x -> if holds x then Some i else None) array

(* ---- Sorting ---- *)

let sort order array = Miser_array_sort.heap_sort order array
let stable_sort order array = Miser_array_sort.merge_sort order array
let fast_sort order array = stable_sort order array

let shuffle ~rand array =
  for i = length array - 1 downto 1 do
    let j = rand (i + 1) in
    if j < 0 || j > i then
      invalid_arg
        ("Array.shuffle: 'rand " ^ string_of_int (i + 1) ^ "' returned " ^ string_of_int j
       ^ ", out of expected range [0; " ^ string_of_int i ^ "]");
    let x = unsafe_get array i in
    unsafe_set array i (unsafe_get array j);
    unsafe_set array j x
  done

(* ---- Lists and sequences ---- *)

let to_list array = fold_right (fun x list -> x :: list) array []

let of_list = function
  | [] -> [||]
  | first :: _ as list ->
      let array = make (list_length 0 list) first in
      store array 0 list;
      array

let to_seq array = Seq.init (length array) (fun i -> unsafe_get array i)
let to_seqi array = Seq.init (length array) (fun i -> (i, unsafe_get array i))

let of_seq items =
  let backwards = of_list (Seq.fold_left (fun list x -> x :: list) [] items) in
  let count = length backwards in
  init count (fun i -> unsafe_get backwards (count - 1 - i))

module Floatarray = struct
  external length : floatarray -> int = "%length"
  external get : floatarray -> int -> float = "%array_get"
  external set : floatarray -> int -> float -> unit = "%array_set"
  external unsafe_get : floatarray -> int -> float = "%array_unsafe_get"
  external unsafe_set : floatarray -> int -> float -> unit = "%array_unsafe_set"

  open struct
    external made : float array -> floatarray = "%identity"
  end

  let create count =
    if count < 0 || count > 0x3F_FFFF_FFFF_FFFF then raise (Invalid_argument "Float.Array.create");
    made (make count 0.)
end
