(* A hash table whose buckets are owned, so it is changed in place: only a new key allocates. Try

     miser audit samples/owned_table.ml
     miser borrows samples/owned_table.ml *)

type 'v bucket = Empty | Entry of int * 'v * 'v bucket [@@owned]
type 'v table = { mutable buckets : 'v bucket array; mutable size : int } [@@owned]

let create capacity = { buckets = Array.init capacity (fun _ -> Empty); size = 0 }

(* The link that holds [key], or else the [Empty] at the end of its bucket. *)
let[@zero_alloc strict] link (table : &mut 'v table) (key : int) : &mut 'v bucket =
  let mutable cur = &mut !table.buckets.((key land max_int) mod Array.length !table.buckets) in
  while true do (* loop: abstractions=1 *)
    match cur with
    | Entry (k, _, next) when !k <> key -> cur <- next
    | _ -> [%break]
  done;
  cur

(* An optional borrow is a pointer that may be null. *)
let[@zero_alloc strict] find (table : &mut 'v table) (key : int) : (&mut 'v) option =
  match link table key with Entry (_, value, _) -> Some value | Empty -> None

let[@zero_alloc strict] remove (table : &mut 'v table) (key : int) : unit =
  let place = link table key in
  match place with
  | Empty -> ()
  | Entry (_, _, next) ->
    place := Borrow.replace next Empty;
    !table.size <- !table.size - 1

(* Relinks the entries that there are. Only the new array is allocated. *)
let grow (table : &mut 'v table) : unit =
  let larger = Array.init (2 * Array.length !table.buckets) (fun _ -> Empty) in
  let old = Borrow.replace (&mut !table.buckets) larger in
  for i = 0 to Array.length old - 1 do
    let mutable entry = Borrow.replace (&mut old.(i)) Empty in
    while true do
      match &mut entry with
      | Empty -> [%break]
      | Entry (key, _, next) ->
        let rest = Borrow.replace next Empty in
        let place = link table !key in
        place := entry;
        entry <- rest
    done
  done

let set (table : &mut 'v table) (key : int) (value : 'v) : unit =
  match find table key with
  | Some old -> old := value
  | None ->
    if !table.size >= Array.length !table.buckets then grow table;
    link table key := Entry (key, value, Empty);
    !table.size <- !table.size + 1

let () =
  let mutable counts = create 4 in
  for i = 1 to 10_000 do
    let key = i * i mod 101 in
    match find (&mut counts) key with
    | Some count -> count := !count + 1
    | None -> set (&mut counts) key 1
  done;
  Printf.printf "%d squares modulo 101\n" counts.size;
  for key = 0 to 50 do remove (&mut counts) key done;
  Printf.printf "%d of them above 50\n" counts.size;
  match find (&mut counts) 100 with
  | Some count -> Printf.printf "100 came up %d times\n" !count
  | None -> print_endline "100 never came up"

(* measured: find nor=0 *)
(* measured: remove nor=0 *)
