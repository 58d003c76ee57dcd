PUBLIC_HEADERS := svm.h $(HEADERS)
MAN_PAGES := $(PROGRAMS:%=%.1)
TOOLS := checkdata easy grid subset
TOOLDIR = $(PREFIX)/share/circsvm

# A client finds the library through the path that circsvm.pc gives it. One that is linked with a
# plain -lsvm needs the loader's cache, which only root can refresh.
RUN_PATH = $(if $(filter /lib /lib/% /lib64 /usr/lib /usr/lib/% /usr/lib64,$(LIBDIR)),,-Wl,-rpath,"$${libdir}" )
LDCONFIG ?= $(if $(DESTDIR),,$(if $(filter 0,$(shell id -u)),$(wildcard /sbin/ldconfig)))

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" \
	    "$(DESTDIR)$(MANDIR)/man1" "$(DESTDIR)$(TOOLDIR)"
	install -m 755 $(PROGRAMS) "$(DESTDIR)$(BINDIR)"
	install -m 644 $(PUBLIC_HEADERS) "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(LIBRARIES) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SHARED) "$(DESTDIR)$(LIBDIR)/$(LINKER_NAME)"
	install -m 644 $(MAN_PAGES:%=man/%) "$(DESTDIR)$(MANDIR)/man1"
	printf '%s\n' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: circsvm' \
	    'Description: Support vector machines for labels on a ring, with the API of LIBSVM' \
	    'Version: $(VERSION)' 'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" $(RUN_PATH)-lsvm' \
	    'Libs.private: -pthread $(LIBS)' > "$(DESTDIR)$(LIBDIR)/pkgconfig/circsvm.pc"
	install -m 755 $(TOOLS:%=tools/%.py) "$(DESTDIR)$(TOOLDIR)"
	sed 's|^PROGRAMS = .*|PROGRAMS = Path("$(BINDIR)")|; s|^LIBRARY = .*|LIBRARY = Path("$(LIBDIR)/$(SHARED)")|' \
	    tools/circsvm_programs.py > "$(DESTDIR)$(TOOLDIR)/circsvm_programs.py"
	chmod 644 "$(DESTDIR)$(TOOLDIR)/circsvm_programs.py" "$(DESTDIR)$(LIBDIR)/pkgconfig/circsvm.pc"
	for tool in $(filter-out grid,$(TOOLS)); do \
	    ln -sf "$(TOOLDIR)/$$tool.py" "$(DESTDIR)$(BINDIR)/svm-$$tool" || exit; done
	$(LDCONFIG)

uninstall:
	rm -f $(PROGRAMS:%="$(DESTDIR)$(BINDIR)/%") $(PUBLIC_HEADERS:%="$(DESTDIR)$(INCLUDEDIR)/%") \
	    $(LIBRARIES:%="$(DESTDIR)$(LIBDIR)/%") "$(DESTDIR)$(LIBDIR)/$(LINKER_NAME)" \
	    "$(DESTDIR)$(LIBDIR)/pkgconfig/circsvm.pc" $(MAN_PAGES:%="$(DESTDIR)$(MANDIR)/man1/%") \
	    $(patsubst %,"$(DESTDIR)$(BINDIR)/svm-%",$(filter-out grid,$(TOOLS))) \
	    $(TOOLS:%="$(DESTDIR)$(TOOLDIR)/%.py") "$(DESTDIR)$(TOOLDIR)/circsvm_programs.py"
	rm -rf "$(DESTDIR)$(TOOLDIR)/__pycache__"
	rmdir "$(DESTDIR)$(TOOLDIR)" 2>/dev/null || true
	$(LDCONFIG)

# What is committed, so it needs a clone.
dist:
	@test -e .git || { echo "make dist needs a git clone" >&2; exit 1; }
	git archive --prefix=circsvm-$(VERSION)/ -o circsvm-$(VERSION).tar.gz HEAD
