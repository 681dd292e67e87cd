// The operators' console. It bundles the widget from source, so that both use one Lit and one set of elements.
import '../../index.ts';
import './shell.ts';
