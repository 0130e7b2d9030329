(* Any loop may go round for ever. *)
let count n = let total = ref 0 in for i = 1 to n do total := !total + (i * i) done; !total
let build n = let items = ref [] in for i = 1 to n do items := i :: !items done; !items
let afterwards n = (count n, n)
let spin cell = while true do incr cell done
let hoard cell = while true do cell := 0 :: !cell done
