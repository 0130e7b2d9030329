(* The ways to make an amount from coins, by dynamic programming. *)
let ways coins amount =
  let table = Array.make (amount + 1) 0 in
  table.(0) <- 1;
  List.iter
    (fun coin -> for total = coin to amount do table.(total) <- table.(total) + table.(total - coin) done)
    coins;
  table.(amount)

let () = print_int (ways [ 1; 2; 5; 10; 20; 50; 100; 200 ] 2000); print_newline ()
