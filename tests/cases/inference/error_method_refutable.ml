method first (Some x : int option) = x (* error: method *)
