(* Message digests: MD5, which the runtime has, and BLAKE2b. *)

open struct
  module type Functions = sig
    type t = string

    val compare : t -> t -> int
    val equal : t -> t -> bool
    val string : string -> t
    val bytes : bytes -> t
    val substring : string -> int -> int -> t
    val subbytes : bytes -> int -> int -> t
    val channel : in_channel -> int -> t
    val file : string -> t
    val output : out_channel -> t -> unit
    val input : in_channel -> t
    val to_hex : t -> string
    val of_hex : string -> t
  end
end

module type S = sig
  include Functions

  val hash_length : int
end

open struct
  external md5 : string -> string = "miser_md5"

  module Make (Hash : sig val length : int val of_string : string -> string end) : S = struct
    type t = string

    let hash_length = Hash.length
    let compare = String.compare
    let equal = String.equal
    let string text = Hash.of_string text
    let bytes b = string (Bytes.unsafe_to_string b)

    let part name text start count =
      if start < 0 || count < 0 || start > String.length text - count then invalid_arg name;
      string (String.sub text start count)

    let substring text start count = part "Digest.substring" text start count
    let subbytes b start count = part "Digest.subbytes" (Bytes.unsafe_to_string b) start count
    let channel from count = string (if count < 0 then In_channel.input_all from else really_input_string from count)
    let file path = In_channel.with_open_bin path (fun from -> channel from (-1))
    let output = output_string
    let input from = really_input_string from hash_length

    let to_hex digest =
      if String.length digest <> hash_length then invalid_arg "Digest.to_hex";
      String.init (2 * hash_length) (fun i -> "0123456789abcdef".[(Char.code digest.[i / 2] lsr (4 - (i mod 2 * 4))) land 15])

    let of_hex text =
      let refuse () = invalid_arg "Digest.of_hex" in
      let digit i = try String.index "0123456789abcdef" (Char.lowercase_ascii text.[i]) with Not_found -> refuse () in
      if String.length text <> 2 * hash_length then refuse ();
      String.init hash_length (fun i -> Char.chr ((16 * digit (2 * i)) + digit ((2 * i) + 1)))
  end
end

module BLAKE128 = Make (struct let length = 16 let of_string text = Miser_blake2.digest length text end)
module BLAKE256 = Make (struct let length = 32 let of_string text = Miser_blake2.digest length text end)
module BLAKE512 = Make (struct let length = 64 let of_string text = Miser_blake2.digest length text end)

module MD5 = struct
  include Make (struct let length = 16 let of_string = md5 end)

  let of_hex text = if String.length text = 2 * hash_length then of_hex text else invalid_arg "Digest.from_hex"
end

type t = string

include (MD5 : Functions with type t := t)

let from_hex = of_hex
