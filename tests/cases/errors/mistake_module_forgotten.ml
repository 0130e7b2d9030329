let () = printf "%d\n" 1 (* error: unbound *)
