(* The 0-1 knapsack problem, over a list of records. *)
type item = { weight : int; worth : int }

let best items capacity =
  let table = Array.make (capacity + 1) 0 in
  let consider item =
    for room = capacity downto item.weight do
      let taken = table.(room - item.weight) + item.worth in
      if taken > table.(room) then table.(room) <- taken
    done
  in
  List.iter consider items;
  table.(capacity)

let () =
  print_int (best (List.init 40 (fun i -> { weight = 5 + (i * 7 mod 31); worth = i * i mod 47 })) 400);
  print_newline ()
