(* The sieve of Eratosthenes, in bytes. *)
let count_primes limit =
  let is_prime = Bytes.make (limit + 1) 'y' and count = ref 0 in
  for n = 2 to limit do
    if Bytes.get is_prime n = 'y' then begin
      incr count;
      let multiple = ref (n * n) in
      while !multiple <= limit do Bytes.set is_prime !multiple 'n'; multiple := !multiple + n done
    end
  done;
  !count

let () = print_int (count_primes 15_000); print_newline ()
