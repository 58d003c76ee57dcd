PUBLIC_HEADERS := svm.h $(HEADERS)
MAN_PAGES := $(PROGRAMS:%=%.1)

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" \
	    "$(DESTDIR)$(MANDIR)/man1"
	install -m 755 $(PROGRAMS) "$(DESTDIR)$(BINDIR)"
	install -m 644 $(PUBLIC_HEADERS) "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(LIBRARIES) "$(DESTDIR)$(LIBDIR)"
	ln -sf libsvm.so.4 "$(DESTDIR)$(LIBDIR)/libsvm.so"
	install -m 644 $(MAN_PAGES:%=man/%) "$(DESTDIR)$(MANDIR)/man1"
	printf '%s\n' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: circsvm' \
	    'Description: Support vector machines for labels on a ring, with the API of LIBSVM' \
	    'Version: $(VERSION)' 'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -lsvm' \
	    'Libs.private: -fopenmp -lm' > "$(DESTDIR)$(LIBDIR)/pkgconfig/circsvm.pc"

uninstall:
	rm -f $(PROGRAMS:%="$(DESTDIR)$(BINDIR)/%") $(PUBLIC_HEADERS:%="$(DESTDIR)$(INCLUDEDIR)/%") \
	    $(LIBRARIES:%="$(DESTDIR)$(LIBDIR)/%") "$(DESTDIR)$(LIBDIR)/libsvm.so" \
	    "$(DESTDIR)$(LIBDIR)/pkgconfig/circsvm.pc" $(MAN_PAGES:%="$(DESTDIR)$(MANDIR)/man1/%")

# What is committed, so it needs a clone.
dist:
	@test -e .git || { echo "make dist needs a git clone" >&2; exit 1; }
	git archive --prefix=circsvm-$(VERSION)/ -o circsvm-$(VERSION).tar.gz HEAD
