module type PAIRED = sig
  type 'a t constraint 'a = 'b * int

  val some : (string * int) t
end

module Firsts : PAIRED with type 'a t = 'b list constraint 'a = 'b * int = struct
  type 'a t = 'b list constraint 'a = 'b * int

  let some = [ "a"; "b" ]
end

module Numbers : sig type t val all : t end with type t = 'a list constraint 'a = int = struct
  type t = int list

  let all = [ 1; 2 ]
end

let () = Printf.printf "%s %d\n" (String.concat "" Firsts.some) (List.hd Numbers.all)
