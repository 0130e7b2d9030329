(* Containers that own their elements, which may be owned themselves, and are updated in place. Only making room
   for a new element allocates.

   An iterator lies in the frame, and a signature cannot hide a type with a region, so the types are all shown. *)

module List = struct
  type ''a t = Nil | Cons of ''a * ''a t [@@owned]

  let create () : ''a t = Nil
  let is_empty (list : &(''a t)) : bool = match list with Nil -> true | Cons _ -> false
  let push (list : &mut ''a t) (item : ''a) : unit = list := Cons (item, Borrow.replace list Nil)

  let pop (list : &mut ''a t) : ''a option =
    match Borrow.replace list Nil with
    | Nil -> None
    | Cons (item, rest) -> list := rest; Some item

  type ('r, ''a) iter = { mutable unseen : &'r ''a t }
  type ('r, ''a) iter_mut = { mutable unlent : (&'r mut ''a t) option }

  let to_iter (list : &(''a t)) : ''a iter = { unseen = list }
  let to_iter_mut (list : &mut ''a t) : ''a iter_mut = { unlent = Some list }

  let next (items : &mut ('r, ''a) iter) : (&'r ''a) option =
    match !items.unseen with
    | Nil -> None
    | Cons (item, rest) -> !items.unseen <- rest; Some item

  (* The items are in the list's region, so several may be in use at once. *)
  let next_mut (items : &mut ('r, ''a) iter_mut) : (&'r mut ''a) option =
    match Borrow.replace (&mut !items.unlent) None with
    | Some (Cons (item, rest)) -> !items.unlent <- Some rest; Some item
    | _ -> None

  let rec iter (visit : &fun (&''a -> unit)) (list : &(''a t)) : unit =
    match list with Nil -> () | Cons (item, rest) -> visit item; iter visit rest

  let rec iter_mut (visit : &fun (&mut ''a -> unit)) (list : &mut ''a t) : unit =
    match list with Nil -> () | Cons (item, rest) -> visit item; iter_mut visit rest

  let length (list : &(''a t)) : int =
    let mutable count = 0 in
    iter (fun (_ : &''a) -> count <- count + 1) list;
    count

  let rec find (is_wanted : &fun (&''a -> bool)) (list : &(''a t)) : (&''a) option =
    match list with
    | Nil -> None
    | Cons (item, rest) -> if is_wanted item then Some item else find is_wanted rest

  let rec find_mut (is_wanted : &fun (&''a -> bool)) (list : &mut ''a t) : (&mut ''a) option =
    match list with
    | Nil -> None
    | Cons (item, rest) -> if is_wanted item then Some item else find_mut is_wanted rest

  let rec retain (is_kept : &fun (&''a -> bool)) (list : &mut ''a t) : unit =
    match list with
    | Nil -> ()
    | Cons (item, rest) ->
      if is_kept item then retain is_kept rest else (list := Borrow.replace rest Nil; retain is_kept list)

  (* Moves the first cell of [source] to the front of [target]. *)
  let move_first (source : &mut ''a t) (target : &mut ''a t) : unit =
    match source with
    | Nil -> ()
    | Cons (_, rest) -> Borrow.swap rest target; Borrow.swap source target

  let reverse (list : &mut ''a t) : unit =
    let mutable rest = Borrow.replace list Nil in
    while not (is_empty (&rest)) do move_first (&mut rest) list done
end

module Vec = struct
  type ''a slot = Empty | Full of ''a [@@owned]
  type ''a t = { mutable slots : ''a slot array; mutable size : int } [@@owned]

  let create () : ''a t = { slots = [||]; size = 0 }
  let length (vector : &(''a t)) : int = !vector.size

  let push (vector : &mut ''a t) (item : ''a) : unit =
    let size = !vector.size in
    if size = Array.length !vector.slots then begin
      let old = Borrow.replace (&mut !vector.slots) (Array.init (max 4 (2 * size)) (fun _ -> Empty)) in
      for index = 0 to size - 1 do Borrow.swap (&mut old.(index)) (&mut !vector.slots.(index)) done
    end;
    !vector.slots.(size) <- Full item;
    !vector.size <- size + 1

  let pop (vector : &mut ''a t) : ''a option =
    if !vector.size = 0 then [%return None];
    !vector.size <- !vector.size - 1;
    match Borrow.replace (&mut !vector.slots.(!vector.size)) Empty with Full item -> Some item | Empty -> None

  let get (vector : &(''a t)) (index : int) : &''a =
    match & !vector.slots.(index) with Full item -> item | Empty -> invalid_arg "index out of bounds"

  let get_mut (vector : &mut ''a t) (index : int) : &mut ''a =
    match &mut !vector.slots.(index) with Full item -> item | Empty -> invalid_arg "index out of bounds"

  let set (vector : &mut ''a t) (index : int) (item : ''a) : unit = get_mut vector index := item

  (* The checker cannot tell two elements apart, so one is taken out while the other is borrowed. *)
  let swap (vector : &mut ''a t) (first : int) (second : int) : unit =
    if min first second < 0 || max first second >= !vector.size then invalid_arg "index out of bounds";
    if first <> second then begin
      let taken = Borrow.replace (&mut !vector.slots.(first)) Empty in
      !vector.slots.(first) <- Borrow.replace (&mut !vector.slots.(second)) taken
    end

  type ('r, ''a) iter = { vector : &'r ''a t; mutable index : int }

  let to_iter (vector : &(''a t)) : ''a iter = { vector; index = 0 }

  let next (items : &mut ('r, ''a) iter) : (&'r ''a) option =
    let index = !items.index in
    if index >= length !items.vector then None else (!items.index <- index + 1; Some (get !items.vector index))

  let iter (visit : &fun (&''a -> unit)) (vector : &(''a t)) : unit =
    for index = 0 to !vector.size - 1 do visit (get vector index) done

  let iter_mut (visit : &fun (&mut ''a -> unit)) (vector : &mut ''a t) : unit =
    for index = 0 to !vector.size - 1 do visit (get_mut vector index) done

  let find_mut (is_wanted : &fun (&''a -> bool)) (vector : &mut ''a t) : (&mut ''a) option =
    for index = 0 to !vector.size - 1 do
      if is_wanted (get vector index) then [%return Some (get_mut vector index)]
    done;
    None
end

(* The keys are ordinary values, which are hashed and compared as in [Hashtbl]. *)
module Table = struct
  type ('k, ''v) bucket = Empty | Entry of 'k * ''v * ('k, ''v) bucket [@@owned]
  type ('k, ''v) t = { mutable buckets : ('k, ''v) bucket array; mutable size : int } [@@owned]

  let create () : ('k, ''v) t = { buckets = Array.init 8 (fun _ -> Empty); size = 0 }
  let length (table : &(('k, ''v) t)) : int = !table.size

  open struct
    let index_of (buckets : &(('k, ''v) bucket array)) (key : 'k) : int =
      Hashtbl.hash key land (Array.length !buckets - 1)

    (* The link that holds [key], or else the [Empty] at the end of its bucket. *)
    let link (buckets : &mut ('k, ''v) bucket array) (key : 'k) : &mut ('k, ''v) bucket =
      let mutable here = &mut !buckets.(index_of buckets key) in
      while true do
        match here with
        | Entry (other, _, next) when compare !other key <> 0 -> here <- next
        | _ -> [%break]
      done;
      here

    (* Relinks the entries that there are. Only the new array is allocated. *)
    let grow (buckets : &mut ('k, ''v) bucket array) : unit =
      let old = Borrow.replace buckets (Array.init (2 * Array.length !buckets) (fun _ -> Empty)) in
      for index = 0 to Array.length old - 1 do
        let source = &mut old.(index) in
        while true do
          match source with
          | Empty -> [%break]
          | Entry (key, _, next) ->
            let target = &mut !buckets.(index_of buckets !key) in
            Borrow.swap next target;
            Borrow.swap source target
        done
      done
  end

  let find (table : &(('k, ''v) t)) (key : 'k) : (&''v) option =
    let mutable here = & !table.buckets.(index_of (& !table.buckets) key) in
    while true do
      match here with
      | Empty -> [%break]
      | Entry (other, value, next) -> if compare !other key = 0 then [%return Some value] else here <- next
    done;
    None

  let find_mut (table : &mut ('k, ''v) t) (key : 'k) : (&mut ''v) option =
    match link (&mut !table.buckets) key with Entry (_, value, _) -> Some value | Empty -> None

  let mem (table : &(('k, ''v) t)) (key : 'k) : bool = match find table key with Some _ -> true | None -> false

  let remove (table : &mut ('k, ''v) t) (key : 'k) : unit =
    let place = link (&mut !table.buckets) key in
    match place with
    | Empty -> ()
    | Entry (_, _, next) -> place := Borrow.replace next Empty; !table.size <- !table.size - 1

  (* A key's value, or where to put it: the table is searched once. *)
  type ('r, 'k, ''v) vacancy = { key : 'k; link : &'r mut ('k, ''v) bucket; count : &'r mut int }
  type ('r, 'k, ''v) entry = Occupied of &'r mut ''v | Vacant of ('r, 'k, ''v) vacancy

  let entry (table : &mut ('k, ''v) t) (key : 'k) : ('k, ''v) entry =
    if !table.size > Array.length !table.buckets then grow (&mut !table.buckets);
    match link (&mut !table.buckets) key with
    | Entry (_, value, _) -> Occupied value
    | link -> Vacant { key; link; count = &mut !table.size }

  let insert (vacancy : ('k, ''v) vacancy) (value : ''v) : &mut ''v =
    vacancy.link := Entry (vacancy.key, value, Empty);
    vacancy.count := !(vacancy.count) + 1;
    match vacancy.link with Entry (_, value, _) -> value | Empty -> assert false

  let or_insert (entry : ('k, ''v) entry) (value : ''v) : &mut ''v =
    match entry with Occupied old -> old | Vacant vacancy -> insert vacancy value

  let or_insert_with (entry : ('k, ''v) entry) (make : &fun (unit -> ''v)) : &mut ''v =
    match entry with Occupied old -> old | Vacant vacancy -> insert vacancy (make ())

  let set (table : &mut ('k, ''v) t) (key : 'k) (value : ''v) : unit =
    match entry table key with
    | Occupied old -> old := value
    | Vacant vacancy -> let _ = insert vacancy value in ()

  type ('r, 'k, ''v) iter = { table : &'r ('k, ''v) t; mutable index : int; mutable rest : &'r ('k, ''v) bucket }

  let to_iter (table : &(('k, ''v) t)) : ('k, ''v) iter = { table; index = 0; rest = & !table.buckets.(0) }

  let rec next (entries : &mut ('r, 'k, ''v) iter) : ('k * &'r ''v) option =
    match !entries.rest with
    | Entry (key, value, rest) -> !entries.rest <- rest; Some (!key, value)
    | Empty when !entries.index + 1 = Array.length !(!entries.table).buckets -> None
    | Empty ->
      !entries.index <- !entries.index + 1;
      !entries.rest <- & !(!entries.table).buckets.(!entries.index);
      next entries

  let iter (visit : &fun ('k -> &''v -> unit)) (table : &(('k, ''v) t)) : unit =
    let rec walk (bucket : &(('k, ''v) bucket)) : unit =
      match bucket with Empty -> () | Entry (key, value, rest) -> visit !key value; walk rest
    in
    for index = 0 to Array.length !table.buckets - 1 do walk (& !table.buckets.(index)) done

  let iter_mut (visit : &fun ('k -> &mut ''v -> unit)) (table : &mut ('k, ''v) t) : unit =
    let rec walk (bucket : &mut ('k, ''v) bucket) : unit =
      match bucket with Empty -> () | Entry (key, value, rest) -> visit !key value; walk rest
    in
    for index = 0 to Array.length !table.buckets - 1 do walk (&mut !table.buckets.(index)) done
end
