method List.length (s : string) = 0 (* error: method *)
