from sodesk.cli.main import main

raise SystemExit(main())
