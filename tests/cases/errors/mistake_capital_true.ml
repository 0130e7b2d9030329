let finished = ref True (* error: unbound *)
