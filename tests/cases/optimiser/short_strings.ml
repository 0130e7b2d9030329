(* Equality of short strings looks at one word, whose bytes past the end may be anything. *)
let[@inline never] same (a : string) b = a = b

let[@inline never] changes bytes =
  let copy = Bytes.copy bytes in
  let before = Bytes.equal bytes copy in
  Bytes.set bytes 2 '!';
  (before, Bytes.equal bytes copy)

let () =
  for length = 0 to 10 do
    let a = String.sub "abcdefghijkl" 0 length in
    print_string (if same a (String.init length (fun i -> Char.chr (97 + i))) && not (same a (a ^ "\000")) then "=" else "?");
    for place = 0 to length - 1 do
      print_string (if same a (String.mapi (fun i c -> if i = place then Char.chr (Char.code c + 128) else c) a) then "?" else ".")
    done
  done;
  let before, after = changes (Bytes.of_string "abc") in
  Printf.printf " %b %b\n" before after
