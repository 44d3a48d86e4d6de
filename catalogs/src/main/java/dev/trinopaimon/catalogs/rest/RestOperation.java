package dev.trinopaimon.catalogs.rest;

import com.google.common.base.Splitter;

import java.util.List;

/**
 * The calls of Paimon's <a href="https://paimon.apache.org/docs/master/concepts/rest/rest-api/">REST protocol</a> that the connector makes.
 */
enum RestOperation
{
    GET_CONFIG("GET", "config", "GetConfig"),
    LIST_DATABASES("GET", "databases", "ListDatabases"),
    CREATE_DATABASE("POST", "databases", "CreateDatabase"),
    GET_DATABASE("GET", "databases/*", "GetDatabase"),
    DROP_DATABASE("DELETE", "databases/*", "DropDatabase"),
    LIST_TABLES("GET", "databases/*/tables", "ListTables"),
    CREATE_TABLE("POST", "databases/*/tables", "CreateTable"),
    REGISTER_TABLE("POST", "databases/*/register", "RegisterTable"),
    AUTHORIZE_QUERY("POST", "databases/*/tables/*/auth", "AuthTableQuery"),
    GET_TOKEN("GET", "databases/*/tables/*/token", "GetTableToken"),
    GET_TABLE("GET", "databases/*/tables/*", "GetTable"),
    ALTER_TABLE("POST", "databases/*/tables/*", "AlterTable"),
    REPLACE_TABLE("POST", "databases/*/tables/*/replace", ""),
    DROP_TABLE("DELETE", "databases/*/tables/*", "DropTable"),
    RENAME_TABLE("POST", "tables/rename", "RenameTable"),
    GET_SNAPSHOT("GET", "databases/*/tables/*/snapshot", "GetTableSnapshot"),
    COMMIT("POST", "databases/*/tables/*/commit", "CommitTable"),
    ROLL_BACK("POST", "databases/*/tables/*/rollback", "RollbackToSnapshot"),
    CREATE_BRANCH("POST", "databases/*/tables/*/branches", "CreateBranch"),
    DROP_BRANCH("DELETE", "databases/*/tables/*/branches/*", "DropBranch"),
    LIST_VIEWS("GET", "databases/*/views", "ListViews"),
    CREATE_VIEW("POST", "databases/*/views", "CreateView"),
    GET_VIEW("GET", "databases/*/views/*", "GetView"),
    ALTER_VIEW("POST", "databases/*/views/*", "AlterView"),
    DROP_VIEW("DELETE", "databases/*/views/*", "DropView"),
    RENAME_VIEW("POST", "views/rename", "RenameView");

    private final String method;
    private final String path;
    private final String dlfAction;

    /**
     * @param path below the server's prefix, with a star for each name
     * @param dlfAction the name of the call in the API of Alibaba Cloud DLF, or empty if it has none
     */
    RestOperation(String method, String path, String dlfAction)
    {
        this.method = method;
        this.path = path;
        this.dlfAction = dlfAction;
    }

    String method()
    {
        return method;
    }

    List<String> pathTemplate()
    {
        return Splitter.on('/').splitToList(path);
    }

    String dlfAction()
    {
        return dlfAction;
    }

    boolean isRead()
    {
        return method.equals("GET") || this == AUTHORIZE_QUERY;
    }

    /**
     * Whether sending the request twice leaves the catalog as sending it once does.
     */
    boolean isIdempotent()
    {
        return isRead() || !method.equals("POST");
    }
}
