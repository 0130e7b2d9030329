(* Under another name, `&&`, `||` and `|>` are plain functions. *)
let say n result = print_int n; result
let ( &&& ) = ( && )
let ( ||| ) = ( || )
let pipe = ( |> )

module Sealed : sig val ( && ) : bool -> bool -> bool end = Stdlib
module Use (X : sig val both : bool -> bool -> bool end) = struct let run () = X.both (say 1 false) (say 2 true) end
module Used = Use (struct let both = ( && ) end)

let line result = Printf.printf " %b\n" result

let () =
  line (say 1 false &&& say 2 true);
  line (say 1 true ||| say 2 false);
  line (Sealed.( && ) (say 1 false) (say 2 true));
  line (Used.run ());
  line ((( && ) (say 1 false)) (say 2 true));
  line (pipe (say 1 true) (say 2 not));
  line (( && ) (say 1 false) (say 2 true));
  line Bool.(say 1 true || say 2 false)
