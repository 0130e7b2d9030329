(* Quicksort with Hoare's partition: loops inside a loop, inside recursion. *)
let rec sort (items : int array) low high =
  if low < high then begin
    let pivot = items.((low + high) / 2) and i = ref low and j = ref high in
    while !i <= !j do
      while items.(!i) < pivot do incr i done;
      while items.(!j) > pivot do decr j done;
      if !i <= !j then begin
        let kept = items.(!i) in
        items.(!i) <- items.(!j); items.(!j) <- kept; incr i; decr j
      end
    done;
    sort items low !j;
    sort items !i high
  end

let () =
  let items = Array.init 1500 (fun i -> i * i * 13 mod 10_007) in
  sort items 0 1499;
  print_int (Array.fold_left (fun hash item -> ((hash * 31) + item) mod 1_000_003) 0 items); print_newline ()
