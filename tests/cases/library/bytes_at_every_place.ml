(* Short copies and binary integers are done a word at a time, so each size and each end of a string is a case. *)

let sample length = String.init length (fun i -> Char.chr (((i * 73) + 131) land 255))
let digest = ref ""
let note text = digest := Digest.string (!digest ^ text)
let show what = Printf.printf "%s %s\n" what (Digest.to_hex !digest)

let () =
  for size = 0 to 20 do
    for source = 0 to 20 do
      for target = 0 to 20 do
        let bytes = Bytes.of_string (sample 40) in
        Bytes.blit bytes source bytes target size;
        note (Bytes.to_string bytes)
      done;
      note (String.sub (sample (source + size)) source size ^ sample size)
    done
  done;
  show "copies"

let () =
  let tried read text i = try read text i with Invalid_argument why -> why in
  let readers =
    [ (fun s i -> string_of_int (String.get_int16_le s i)); (fun s i -> string_of_int (String.get_uint16_le s i));
      (fun s i -> Int32.to_string (String.get_int32_le s i)); (fun s i -> Int64.to_string (String.get_int64_le s i)) ]
  in
  for length = 0 to 17 do
    List.iter
      (fun i -> List.iter (fun read -> note (tried read (sample length) i)) readers)
      (min_int :: max_int :: (max_int - 1) :: List.init 21 (fun i -> i - 2))
  done;
  show "integers"

(* A wide read must see the narrow writes before it, and not those after. *)
let () =
  let bytes = Bytes.make 12 '\000' in
  for i = 0 to 11 do
    let before = Bytes.get_int32_le bytes 4 in
    Bytes.set_uint8 bytes i (240 + i);
    Printf.printf "%lx %lx\n" before (Bytes.get_int32_le bytes 4)
  done

let[@pure] header text = (String.get_int16_le text 0, String.get_int32_le text 1, String.get_int64_le text 2)

let () =
  let short, long, longest = header "\001\255\002\003\200\004\005\006\007\254" in
  Printf.printf "%d %ld %Ld\n" short long longest
