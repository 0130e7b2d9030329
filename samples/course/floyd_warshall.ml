(* All shortest paths: three nested loops over an array of arrays. *)
let close (cost : int array array) =
  let last = Array.length cost - 1 in
  for k = 0 to last do
    for i = 0 to last do
      for j = 0 to last do
        if cost.(i).(k) + cost.(k).(j) < cost.(i).(j) then cost.(i).(j) <- cost.(i).(k) + cost.(k).(j)
      done
    done
  done

let () =
  let cost = Array.init 22 (fun i -> Array.init 22 (fun j -> if i = j then 0 else 1 + (((i * 31) + (j * j)) mod 53))) in
  close cost;
  print_int (Array.fold_left (Array.fold_left ( + )) 0 cost); print_newline ()
