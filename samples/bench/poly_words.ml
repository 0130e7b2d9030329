(* Text statistics through the library: Buffer, String, Seq, and maps and sets of strings. *)

module Words = Map.Make (String)
module Vocabulary = Set.Make (String)

let syllables = [| "ka"; "Lo"; "mi"; "ne"; "su"; "ta"; "Ri"; "vo"; "an"; "el"; "ur"; "os" |]

let text seed count =
  let state = ref seed in
  let draw bound =
    state := ((!state * 1103515245) + 12345) land 0x3FFFFFFF;
    (!state lsr 8) mod bound
  in
  let buffer = Buffer.create 16 in
  for word = 1 to count do
    for _ = 0 to draw 4 do
      Buffer.add_string buffer syllables.(draw (Array.length syllables))
    done;
    Buffer.add_char buffer (if word mod 12 = 0 then '\n' else ' ')
  done;
  Buffer.contents buffer

let words text =
  String.split_on_char '\n' text
  |> List.to_seq
  |> Seq.flat_map (fun line -> List.to_seq (String.split_on_char ' ' line))
  |> Seq.filter (fun word -> word <> "")
  |> Seq.map String.lowercase_ascii

let frequencies words =
  let bump count = Some (1 + Option.value count ~default:0) in
  Seq.fold_left (fun counts word -> Words.update word bump counts) Words.empty words

let letters word = String.to_seq word |> List.of_seq |> List.sort compare

let largest_anagram_class counts =
  let classes = Hashtbl.create 16 in
  let enter word _ =
    let key = letters word in
    let known = Option.value (Hashtbl.find_opt classes key) ~default:Vocabulary.empty in
    Hashtbl.replace classes key (Vocabulary.add word known)
  in
  Words.iter enter counts;
  Hashtbl.fold (fun _ set best -> max best (Vocabulary.cardinal set, Vocabulary.min_elt set)) classes (0, "")

let () =
  for seed = 1 to 8 do
    let counts = frequencies (words (text seed 50_000)) in
    let ranked = Words.bindings counts |> List.map (fun (word, count) -> (-count, word)) |> List.sort compare in
    let count, commonest = List.hd ranked and anagrams, example = largest_anagram_class counts in
    Printf.printf "%d words; %s %d times; %d anagrams of %s\n" (Words.cardinal counts) commonest (-count) anagrams
      example
  done
