# Builds one unit at a time. `make -j2` checks account.ml and fees.ml side by side.
MISER ?= ../../build/bin/miser

bank: main.miser
	"$(MISER)" build -I . main.miser -o $@

%.miser: %.ml
	"$(MISER)" build -c -I . $<

account.miser: account.mli
main.miser: account.miser fees.miser

clean:
	rm -f bank *.miser

.PHONY: clean
