/** Calls a method by XML-RPC when an address is disabled or enabled. An answer may hold no DTD. */
@NullMarked
package io.mailweir.notify.xmlrpc;

import org.jspecify.annotations.NullMarked;
