(* Strings are compared a word at a time. Whatever lies past the end of one must not count. *)
let characters text = List.of_seq (String.to_seq text)

let () =
  let random_string size = String.init size (fun _ -> if Random.int 30 = 0 then '\200' else '\000') in
  for _ = 1 to 200_000 do
    let size = Random.int 40 in
    let a = random_string size and b = random_string (size + Random.int 3) in
    assert (compare a b = compare (characters a) (characters b));
    assert (String.equal a b = (characters a = characters b))
  done;
  print_endline "agreed"
